/** What a calibrated profile knows of its own errors, and the intervals that follow for its predictions. */
@Internal
@NullMarked
package io.fabrictwin.validation.predict;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
