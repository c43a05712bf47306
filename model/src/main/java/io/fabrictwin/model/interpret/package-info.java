/** What a plan does to memory, with no clock: the reference against which workloads and the runner are checked. */
@Internal
@NullMarked
package io.fabrictwin.model.interpret;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
