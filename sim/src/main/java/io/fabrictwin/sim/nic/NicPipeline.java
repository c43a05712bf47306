package io.fabrictwin.sim.nic;

import io.fabrictwin.sim.event.Clock;

/** A uDMA pipeline's serial stage: it prepares WQEs one after another, in the order in which they were rung. */
final class NicPipeline {
    private final long wqeCost;
    private long busyUntil;

    NicPipeline(long wqeCost) {
        this.wqeCost = wqeCost;
    }

    /** When a WQE that is rung now would be ready to stream. */
    long nextReady(Clock clock) {
        return clock.later(Math.max(0, busyUntil - clock.now()) + wqeCost);
    }

    void take(Clock clock) {
        busyUntil = nextReady(clock);
    }
}
