@Internal
@NullMarked
package io.fabrictwin.validation.compare;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
