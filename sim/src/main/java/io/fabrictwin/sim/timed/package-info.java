@Internal
@NullMarked
package io.fabrictwin.sim.timed;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
