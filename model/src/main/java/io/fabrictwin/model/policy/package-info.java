/** Choices that libraries make as they connect: the backend, the channel id and the pipeline. */
@NullMarked
package io.fabrictwin.model.policy;

import org.jspecify.annotations.NullMarked;
