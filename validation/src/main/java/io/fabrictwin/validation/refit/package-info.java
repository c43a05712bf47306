/** Fits the built-in profiles again, by the recipes among this package's resources. */
@NullMarked
package io.fabrictwin.validation.refit;

import org.jspecify.annotations.NullMarked;
