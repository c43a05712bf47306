/** Builds, loads and calls the native back ends. */
@Internal
@NullMarked
package io.fabrictwin.hardware.bridge;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
