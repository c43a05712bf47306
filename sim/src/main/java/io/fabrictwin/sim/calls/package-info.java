/** Times a step call by call, and accounts for its compute and its exposed communication. */
@Internal
@NullMarked
package io.fabrictwin.sim.calls;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
