/** One rank's process: it picks its NICs, and drives the C++ executor as the lead orders. */
@Internal
@NullMarked
package io.fabrictwin.hardware.rank;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
