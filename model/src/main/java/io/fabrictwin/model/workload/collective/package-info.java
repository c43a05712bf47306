/** One collective, as nccl-tests calls it. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
