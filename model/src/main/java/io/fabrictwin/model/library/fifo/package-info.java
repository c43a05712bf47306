/** The libraries' wire protocol: slots, head and tail, clear-to-send and the flush. */
@Internal
@NullMarked
package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
