@NullMarked
package io.fabrictwin.sim.fold;

import org.jspecify.annotations.NullMarked;
