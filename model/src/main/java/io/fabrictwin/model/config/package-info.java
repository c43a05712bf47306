/** Typed keys, and the values that files and arguments give them, each remembering where it was written. */
@Internal
@NullMarked
package io.fabrictwin.model.config;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
