/** A plan's independent parts, spelled out as steps with the memory model's rules applied. */
@Internal
@NullMarked
package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
