/** How ranks are started, find each other through a folder, and take orders from the lead. It knows no device. */
@Internal
@NullMarked
package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
