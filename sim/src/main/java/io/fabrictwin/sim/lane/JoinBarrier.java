package io.fabrictwin.sim.lane;

import io.fabrictwin.sim.state.Worker;
import org.jspecify.annotations.Nullable;

/** Where the lanes of one rank and job join. */
public final class JoinBarrier {
    private int lanes;
    private int arrived;
    private @Nullable Worker waiting;

    void expectLane() {
        lanes++;
    }

    /** Returns whether this was the last lane; the others are released by it. */
    boolean arrive(Worker lane) {
        if (++arrived < lanes) {
            waiting = lane.waitBefore(waiting);
            return false;
        }
        Worker.releaseAll(waiting, lane.criticalPath);
        waiting = null;
        arrived = 0;
        return true;
    }
}
