/** The twin's speed and memory as whole processes, beside SimGrid's. */
@Internal
@NullMarked
package io.fabrictwin.benchmark;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
