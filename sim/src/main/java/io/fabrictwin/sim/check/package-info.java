/**
 * The checker, which tries every order of a plan. {@code Machine} defines the orders, {@code HappensBefore} proves most
 * plans without visiting them, and {@code Search} visits the rest. Every finding is an execution of the machine.
 */
@Internal
@NullMarked
package io.fabrictwin.sim.check;

import io.fabrictwin.model.Internal;
import org.jspecify.annotations.NullMarked;
