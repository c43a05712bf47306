package io.fabrictwin.sim.check;

/** What can make the next move: a lane, or the NIC on behalf of one WQE. */
sealed interface Agent permits Track, Post {}
