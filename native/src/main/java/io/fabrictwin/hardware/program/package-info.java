/** Flattens a plan into each rank's instructions for the C++ executor, and works out the bytes that they must produce. */
@NullMarked
package io.fabrictwin.hardware.program;

import org.jspecify.annotations.NullMarked;
