/** Choices that libraries make as they connect: the backend, the channel id and the pipeline. */
@Internal
@NullMarked
package io.fabrictwin.model.policy;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
