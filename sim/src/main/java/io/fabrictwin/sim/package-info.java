@Internal
@NullMarked
package io.fabrictwin.sim;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
