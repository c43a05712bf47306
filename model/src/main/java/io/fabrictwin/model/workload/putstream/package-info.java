/** The {@code put-stream} workload: aggregated puts, and the ways to end them. */
@NullMarked
package io.fabrictwin.model.workload.putstream;

import org.jspecify.annotations.NullMarked;
