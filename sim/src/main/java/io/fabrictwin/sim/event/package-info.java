@Internal
@NullMarked
package io.fabrictwin.sim.event;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
