@Internal
@NullMarked
package io.fabrictwin.sim.memory;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
