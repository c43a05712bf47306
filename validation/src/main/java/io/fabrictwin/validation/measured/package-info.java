/** Reads benchmarks' logs and measured tables into rows of results. */
@Internal
@NullMarked
package io.fabrictwin.validation.measured;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
