/** The {@code weight-sync} workload: a trainer hands a model's weights to inference workers. */
@NullMarked
package io.fabrictwin.model.workload.weightsync;

import org.jspecify.annotations.NullMarked;
