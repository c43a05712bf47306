@Internal
@NullMarked
package io.fabrictwin.sim.flow;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
