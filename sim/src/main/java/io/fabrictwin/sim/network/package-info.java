@Internal
@NullMarked
package io.fabrictwin.sim.network;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
