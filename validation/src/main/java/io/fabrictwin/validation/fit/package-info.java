@Internal
@NullMarked
package io.fabrictwin.validation.fit;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
