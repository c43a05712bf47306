/** Reads benchmarks' logs and measured tables into rows of results. */
@NullMarked
package io.fabrictwin.validation.measured;

import org.jspecify.annotations.NullMarked;
