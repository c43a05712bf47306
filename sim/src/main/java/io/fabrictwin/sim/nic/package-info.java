@Internal
@NullMarked
package io.fabrictwin.sim.nic;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
