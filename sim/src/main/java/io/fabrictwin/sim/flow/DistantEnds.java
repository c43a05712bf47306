package io.fabrictwin.sim.flow;

import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.event.Timer;
import java.util.ArrayList;
import java.util.List;

/**
 * Flows of a crowd that end after a horizon, and have no timer yet. Their ends move with every solve, which would otherwise
 * cost a trip through the event queue each time. Whenever the horizon is reached, it moves on and the next few get theirs.
 */
final class DistantEnds extends Timer {
    /** How far the horizon goes, from the first end towards the mean one. */
    private static final double REACH = 1.0 / 3;

    private final Clock clock;
    private final List<Flow> flows = new ArrayList<>();
    private long horizon;

    DistantEnds(Clock clock) {
        this.clock = clock;
    }

    /** Returns false if the flow needs its timer now. */
    boolean take(Flow flow) {
        if (flow.finish <= Math.max(horizon, clock.now())) {
            return false;
        }
        if (!flow.distant) {
            flow.distant = true;
            flows.add(flow);
        }
        if (!isPending()) {
            clock.at(Math.max(horizon, clock.now()), this);
        }
        return true;
    }

    @Override
    protected void fire() {
        long first = Long.MAX_VALUE;
        double sum = 0;
        int count = 0;
        for (Flow flow : flows) {
            if (needsTimer(flow)) {
                first = Math.min(first, flow.finish);
                sum += flow.finish;
                count++;
            }
        }
        horizon = count == 0 ? horizon : first + (long) (REACH * Math.max(0, sum / count - first));
        int kept = 0;
        for (Flow flow : flows) {
            if (needsTimer(flow) && flow.finish <= horizon) {
                clock.at(flow.finish, flow);
            }
            flow.distant = needsTimer(flow);
            if (flow.distant) {
                flows.set(kept++, flow);
            }
        }
        flows.subList(kept, flows.size()).clear();
        if (kept > 0) {
            clock.at(horizon, this);
        }
    }

    private static boolean needsTimer(Flow flow) {
        return flow.rate > 0 && !flow.isPending();
    }
}
