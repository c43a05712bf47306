@Internal
@NullMarked
package io.fabrictwin.sim.telemetry;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
