/** Every move that a plan can make, with no clock. The proof and the search are both held to it. */
@Internal
@NullMarked
package io.fabrictwin.sim.check.machine;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
