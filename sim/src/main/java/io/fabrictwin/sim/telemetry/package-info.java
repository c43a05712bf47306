@NullMarked
package io.fabrictwin.sim.telemetry;

import org.jspecify.annotations.NullMarked;
