/** The winners of a search by size, as a file for NCCL's and RCCL's tuners. */
@Internal
@NullMarked
package io.fabrictwin.exec.tuner;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
