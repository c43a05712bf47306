/** Working through a study's points: on all cores, across interruptions, and on Slurm. */
@NullMarked
package io.fabrictwin.exec.sweep;

import org.jspecify.annotations.NullMarked;
