/** How measurements are repeated and summed up, whatever device makes them. */
@NullMarked
package io.fabrictwin.hardware.method;

import org.jspecify.annotations.NullMarked;
