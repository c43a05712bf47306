/** A model's weights, and the tensors in which they are stored. */
@Internal
@NullMarked
package io.fabrictwin.model.llm.tensors;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
