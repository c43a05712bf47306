/** A model's tensors, from a Hugging Face config or from safetensors headers. */
@NullMarked
package io.fabrictwin.model.workload.weightsync.tensors;

import org.jspecify.annotations.NullMarked;
