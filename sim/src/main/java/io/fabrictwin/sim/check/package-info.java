/**
 * The checker, which tries every order of a plan. {@code Machine} defines the orders, {@code HappensBefore} proves most
 * plans without visiting them, and {@code Search} visits the rest. Every finding is an execution of the machine.
 */
@NullMarked
package io.fabrictwin.sim.check;

import org.jspecify.annotations.NullMarked;
