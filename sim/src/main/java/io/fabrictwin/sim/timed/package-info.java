@NullMarked
package io.fabrictwin.sim.timed;

import org.jspecify.annotations.NullMarked;
