/** Each algorithm, as the primitives that its channels run. */
@Internal
@NullMarked
package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
