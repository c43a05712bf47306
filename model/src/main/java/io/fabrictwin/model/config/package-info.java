/** Typed keys, and the values that files and arguments give them, each remembering where it was written. */
@NullMarked
package io.fabrictwin.model.config;

import org.jspecify.annotations.NullMarked;
