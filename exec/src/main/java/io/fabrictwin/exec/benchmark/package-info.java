/** The twin's speed and memory as whole processes, beside SimGrid's. */
@NullMarked
package io.fabrictwin.exec.benchmark;

import org.jspecify.annotations.NullMarked;
