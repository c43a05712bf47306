/** The search of all orders, reduced by stubborn sets and symmetry. */
@Internal
@NullMarked
package io.fabrictwin.sim.check.search;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
