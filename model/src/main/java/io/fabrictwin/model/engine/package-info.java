/** The one interface between a plan and the simulator, the checker and the runner. */
@Internal
@NullMarked
package io.fabrictwin.model.engine;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
