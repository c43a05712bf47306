/** A model's tensors, from a Hugging Face config or from safetensors headers. */
@Internal
@NullMarked
package io.fabrictwin.model.workload.weightsync.tensors;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
