/** The rules of posting, with no clock: the simulator adds time to them, the checker choice, and the runner devices. */
@Internal
@NullMarked
package io.fabrictwin.model.protocol;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
