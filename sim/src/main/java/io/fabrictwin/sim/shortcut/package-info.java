@Internal
@NullMarked
package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
