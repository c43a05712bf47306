/** Counterexamples and assumptions in a user's words. */
@Internal
@NullMarked
package io.fabrictwin.sim.check.explain;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
