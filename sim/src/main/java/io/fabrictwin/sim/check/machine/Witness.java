package io.fabrictwin.sim.check.machine;

import io.fabrictwin.sim.check.unroll.Agent;
import java.util.List;

/**
 * An order that ends badly.
 *
 * @param moves who moves, from the start
 * @param accesses the two that collide, or the one whose buffer is gone; none for a hang
 */
public record Witness(List<Agent> moves, List<MemoryAccess> accesses) {}
