@Internal
@NullMarked
package io.fabrictwin.sim.fold;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
