/** Quantities as users write them. Inside, sizes are bytes, rates bytes per second, and times picoseconds. */
@Internal
@NullMarked
package io.fabrictwin.model.units;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
