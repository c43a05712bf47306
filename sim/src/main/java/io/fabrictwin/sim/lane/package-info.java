@Internal
@NullMarked
package io.fabrictwin.sim.lane;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
