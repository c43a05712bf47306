@NullMarked
package io.fabrictwin.sim.memory;

import org.jspecify.annotations.NullMarked;
