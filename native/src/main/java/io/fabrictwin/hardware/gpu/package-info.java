@Internal
@NullMarked
package io.fabrictwin.hardware.gpu;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
