/** Finds the point of a study that each measured row stands for. */
@Internal
@NullMarked
package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
