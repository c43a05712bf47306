/** Which rank holds which elements, and from that which must go where. Nothing here knows of time or ops. */
@NullMarked
package io.fabrictwin.model.workload.weightsync.layouts;

import org.jspecify.annotations.NullMarked;
