/** The {@code put-stream} workload: aggregated puts, and the ways to end them. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.putstream;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
