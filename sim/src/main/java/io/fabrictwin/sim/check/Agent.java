package io.fabrictwin.sim.check;

/** What can make the next move: a lane, the NIC on behalf of one WQE, or a raise of a flag that is on its way. */
sealed interface Agent permits Track, Post, Arrival {}
