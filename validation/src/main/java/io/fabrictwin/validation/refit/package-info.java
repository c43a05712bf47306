/** Fits the built-in profiles again, by the recipes among this package's resources. */
@Internal
@NullMarked
package io.fabrictwin.validation.refit;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
