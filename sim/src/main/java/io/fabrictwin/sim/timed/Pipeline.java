package io.fabrictwin.sim.timed;

import io.fabrictwin.sim.event.Clock;

/** A uDMA pipeline's serial stage: it prepares WQEs one after another, in the order in which they were rung. */
final class Pipeline {
    private final long wqeCost;
    long busyUntil;

    Pipeline(long wqeCost) {
        this.wqeCost = wqeCost;
    }

    /** When a WQE that is rung now will be ready to stream. */
    long prepare(Clock clock) {
        busyUntil = clock.later(Math.max(0, busyUntil - clock.now()) + wqeCost);
        return busyUntil;
    }
}
