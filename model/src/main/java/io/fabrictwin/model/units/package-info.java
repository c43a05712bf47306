/** Quantities as users write them. Inside, sizes are bytes, rates bytes per second, and times picoseconds. */
@NullMarked
package io.fabrictwin.model.units;

import org.jspecify.annotations.NullMarked;
