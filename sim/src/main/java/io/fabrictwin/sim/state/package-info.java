@Internal
@NullMarked
package io.fabrictwin.sim.state;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
