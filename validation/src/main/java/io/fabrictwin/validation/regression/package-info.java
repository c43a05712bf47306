/** Two runs of one benchmark, point by point: what became slower, beyond the noise. */
@Internal
@NullMarked
package io.fabrictwin.validation.regression;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
