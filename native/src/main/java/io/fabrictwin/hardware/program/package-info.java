/** Lowers a plan to each rank's instructions, for a host thread or for kernels, and works out the bytes that they must produce. */
@Internal
@NullMarked
package io.fabrictwin.hardware.program;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
