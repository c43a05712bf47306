@NullMarked
package io.fabrictwin.sim.event;

import org.jspecify.annotations.NullMarked;
