/** Flattens a plan into each rank's instructions for the C++ executor, and works out the bytes that they must produce. */
@Internal
@NullMarked
package io.fabrictwin.hardware.program;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
