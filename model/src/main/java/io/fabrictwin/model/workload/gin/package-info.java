/** Puts through GIN contexts: RCCL's benchmark of the proxy path. */
@NullMarked
package io.fabrictwin.model.workload.gin;

import org.jspecify.annotations.NullMarked;
