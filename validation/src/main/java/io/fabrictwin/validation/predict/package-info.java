/** What a calibrated profile knows of its own errors, and the intervals that follow for its predictions. */
@NullMarked
package io.fabrictwin.validation.predict;

import org.jspecify.annotations.NullMarked;
