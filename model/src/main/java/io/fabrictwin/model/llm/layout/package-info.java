/** How tensor, pipeline, expert and sharded data parallelism spread a model over ranks. */
@Internal
@NullMarked
package io.fabrictwin.model.llm.layout;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
