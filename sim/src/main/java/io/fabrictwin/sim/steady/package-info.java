@Internal
@NullMarked
package io.fabrictwin.sim.steady;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
