package io.fabrictwin.sim.timed;

import org.jspecify.annotations.Nullable;

/** Where the lanes of one rank, job and stream join. */
final class Barrier {
    int lanes;
    private int arrived;
    private @Nullable Worker waiting;

    /** Returns whether this was the last lane; the others are released by it. */
    boolean arrive(Worker lane) {
        if (++arrived < lanes) {
            lane.nextWaiter = waiting;
            waiting = lane;
            return false;
        }
        Worker.releaseAll(waiting, lane.trail);
        waiting = null;
        arrived = 0;
        return true;
    }
}
