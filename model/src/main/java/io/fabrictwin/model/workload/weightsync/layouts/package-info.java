/** Which rank holds which elements, and from that which must go where. Nothing here knows of time or ops. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
