/** How measurements are repeated and summed up, whatever device makes them. */
@Internal
@NullMarked
package io.fabrictwin.hardware.method;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
