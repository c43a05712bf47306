/** How ranks are started, find their lead, and take its orders over TCP. It knows no device. */
@Internal
@NullMarked
package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
