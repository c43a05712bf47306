/** How ranks are started, find each other through a folder, and take orders from the lead. It knows no device. */
@NullMarked
package io.fabrictwin.hardware.meeting;

import org.jspecify.annotations.NullMarked;
