package io.fabrictwin.sim.check;

import java.util.List;

/**
 * An order that ends badly.
 *
 * @param moves who moves, from the start
 * @param accesses the two that collide, or the one whose buffer is gone; none for a hang
 */
record Witness(List<Agent> moves, List<Access> accesses) {}
