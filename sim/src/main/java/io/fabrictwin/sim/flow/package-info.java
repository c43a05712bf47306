@NullMarked
package io.fabrictwin.sim.flow;

import org.jspecify.annotations.NullMarked;
