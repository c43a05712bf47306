/** The rings and trees of a communicator. */
@Internal
@NullMarked
package io.fabrictwin.model.library.topology;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
