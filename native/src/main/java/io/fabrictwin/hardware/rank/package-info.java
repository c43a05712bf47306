/** One rank's process: it picks its NICs, and drives the C++ executor as the lead orders. */
@NullMarked
package io.fabrictwin.hardware.rank;

import org.jspecify.annotations.NullMarked;
