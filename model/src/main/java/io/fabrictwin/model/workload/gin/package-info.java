/** Puts through GIN contexts: RCCL's benchmark of the proxy path. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.gin;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
