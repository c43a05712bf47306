@Internal
@NullMarked
package io.fabrictwin.hardware.numeric;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
