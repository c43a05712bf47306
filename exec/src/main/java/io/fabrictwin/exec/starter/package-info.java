/** The studies that {@code init} writes. */
@Internal
@NullMarked
package io.fabrictwin.exec.starter;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
