/** Happens-before, which settles most plans with no search. */
@Internal
@NullMarked
package io.fabrictwin.sim.check.proof;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
