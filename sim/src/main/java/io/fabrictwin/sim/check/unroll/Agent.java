package io.fabrictwin.sim.check.unroll;

/** What can make the next move: a lane, the NIC on behalf of one WQE, or a raise of a flag that is on its way. */
public sealed interface Agent permits UnrolledLane, PostedWqe, Arrival {}
