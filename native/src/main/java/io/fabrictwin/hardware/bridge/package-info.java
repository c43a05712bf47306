/** Builds, loads and calls the native back ends. */
@NullMarked
package io.fabrictwin.hardware.bridge;

import org.jspecify.annotations.NullMarked;
