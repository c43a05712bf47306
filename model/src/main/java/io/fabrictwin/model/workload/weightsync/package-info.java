/** The {@code weight-sync} workload: a trainer hands a model's weights to inference workers. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.weightsync;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
