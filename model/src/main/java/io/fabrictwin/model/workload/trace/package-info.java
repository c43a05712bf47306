/** The cluster as immutable data, and the shared resources that a transfer crosses. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.trace;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
