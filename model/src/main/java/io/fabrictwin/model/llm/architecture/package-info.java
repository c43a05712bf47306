/** Architectures described as data, and how a config fills them in. */
@Internal
@NullMarked
package io.fabrictwin.model.llm.architecture;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
