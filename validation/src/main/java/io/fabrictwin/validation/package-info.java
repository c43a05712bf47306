@Internal
@NullMarked
package io.fabrictwin.validation;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
