/** Working through a study's points: on all cores, across interruptions, and on Slurm. */
@Internal
@NullMarked
package io.fabrictwin.exec.sweep;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
