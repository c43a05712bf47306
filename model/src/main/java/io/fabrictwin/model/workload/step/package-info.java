/** One step of training or inference, as streams of compute and calls. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
