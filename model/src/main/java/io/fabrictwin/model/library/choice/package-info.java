/** What the library chooses for a call, and the keys that steer and price it. */
@Internal
@NullMarked
package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
