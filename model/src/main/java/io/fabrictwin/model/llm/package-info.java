/** Reads a language model's files: its config, its quantization and its safetensors headers. */
@Internal
@NullMarked
package io.fabrictwin.model.llm;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
