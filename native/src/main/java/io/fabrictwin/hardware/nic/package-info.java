/** The engine behind the NIC transports: the lead's side of running a plan on a group. */
@Internal
@NullMarked
package io.fabrictwin.hardware.nic;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
