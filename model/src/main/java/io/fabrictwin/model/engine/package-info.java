/** The one interface between a plan and the simulator, the checker and the runner. */
@NullMarked
package io.fabrictwin.model.engine;

import org.jspecify.annotations.NullMarked;
