/** The engine behind the NIC transports: the lead's side of running a plan on a crew. */
@NullMarked
package io.fabrictwin.hardware.nic;

import org.jspecify.annotations.NullMarked;
