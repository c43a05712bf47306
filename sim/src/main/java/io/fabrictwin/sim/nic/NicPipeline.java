package io.fabrictwin.sim.nic;

import io.fabrictwin.sim.event.Clock;

/** A uDMA pipeline's serial stage: it prepares WQEs one after another, in the order in which they were rung. */
final class NicPipeline {
    private final long wqeCost;
    private long busyUntil;

    NicPipeline(long wqeCost) {
        this.wqeCost = wqeCost;
    }

    /**
     * Takes so many WQEs that are rung now, and returns when the first is ready to stream. A bundle goes by its first: real
     * channels fall into a file at their first hop, and do not wait for each other again at every later one.
     */
    long prepare(Clock clock, int wqes) {
        long ready = clock.later(Math.max(0, busyUntil - clock.now()) + wqeCost);
        busyUntil = ready + (wqes - 1) * wqeCost;
        return ready;
    }
}
