package io.fabrictwin.sim.flow;

import io.fabrictwin.sim.event.Clock;

/**
 * Shares links max-min fairly among flows. A flow that meets no contended link runs at its ceiling without a solve, and
 * all other changes of an instant cost one.
 *
 * <p>On a crowded link every start and end moves every rate, so that the work would grow with the square of the flows.
 * There, a solve opens a window, and the starts and ends that fall in it wait for its close and share one solve.
 */
public final class FairShare {
    /** So many flows on a contended link are a crowd. */
    static final int CROWD = 64;

    /** A crowd that meets no other is cheap to solve exactly up to this size. */
    private static final int LONE_CROWD = 1024;

    /** The most that a flow waits for a window to close, as a share of the time that its bytes take. */
    static final double PATIENCE = 1.0 / 1024;

    final Clock clock;
    private final Solver solver = new Solver();
    private long windowEnd;
    private int running;

    public FairShare(Clock clock) {
        this.clock = clock;
    }

    /** When a flow that wants to start now does. */
    long admission(Flow flow) {
        long wait = windowEnd - clock.now();
        for (int i = 0; wait > 0 && i < flow.hops.length; i++) {
            Link link = flow.hops[i].link;
            if (wait <= PATIENCE * flow.bytes * link.crowd / link.rate) {
                return windowEnd;
            }
        }
        return clock.now();
    }

    void add(Flow flow) {
        running++;
        boolean contended = false;
        for (Hop hop : flow.hops) {
            hop.link.add(hop);
            if (hop.link.isContended()) {
                solver.drawIn(hop.link);
                contended = true;
            }
        }
        if (!contended) {
            flow.runAt(flow.ceiling, clock.now());
            clock.at(flow.finish, flow);
        }
    }

    void remove(Flow flow) {
        running--;
        for (Hop hop : flow.hops) {
            if (hop.link.isContended()) {
                solver.drawIn(hop.link);
            }
            hop.link.remove(hop);
        }
    }

    /** Brings every rate up to date. */
    public void settle() {
        if (solver.linkCount == 0) {
            return;
        }
        solver.solve();
        long now = clock.now();
        for (int i = 0; i < solver.flowCount; i++) {
            Flow flow = solver.flows[i];
            if (flow.runAt(flow.share, now)) {
                clock.cancel(flow);
            }
            if (flow.bottleneck == null && !flow.isPending()) {
                clock.at(Math.max(now, flow.finish), flow);
            }
        }
        countCrowds();
        for (int i = 0; i < solver.linkCount; i++) {
            assert solver.links[i].isWithinRate() : "a link carries more than its rate";
            assert solver.links[i].binds == 0 || solver.links[i].isContended() : "an uncontended link binds a flow";
            if (solver.links[i].binds > 0) {
                timeFirstToEnd(solver.links[i]);
            }
        }
        solver.clear();
    }

    /** Opens a window if none is open and a crowd is costly to solve. */
    private void countCrowds() {
        for (int i = 0; i < solver.linkCount; i++) {
            Link link = solver.links[i];
            link.crowd = link.count >= CROWD && link.isContended() ? link.count : 0;
        }
        double shortest = Double.POSITIVE_INFINITY;
        for (int i = 0; i < solver.linkCount && windowEnd <= clock.now(); i++) {
            Link link = solver.links[i];
            for (int j = 0; j < link.crowd && link.binds > 0; j++) {
                Flow flow = link.hops[j].flow;
                if (link.crowd >= LONE_CROWD || crowdsOnWay(flow) > 1) {
                    shortest = Math.min(shortest, flow.bytes / flow.rate);
                }
            }
        }
        if (shortest != Double.POSITIVE_INFINITY) {
            windowEnd = clock.later((long) (PATIENCE * shortest));
        }
    }

    private static int crowdsOnWay(Flow flow) {
        int crowds = 0;
        for (Hop hop : flow.hops) {
            crowds += hop.link.crowd > 0 ? 1 : 0;
        }
        return crowds;
    }

    /** Of the flows that a link binds, only the first to end need a timer: their end solves the rest again. */
    private void timeFirstToEnd(Link link) {
        long first = Long.MAX_VALUE;
        for (int i = 0; i < link.count; i++) {
            first = Math.min(first, end(link.hops[i]));
        }
        for (int i = 0; i < link.count; i++) {
            if (end(link.hops[i]) == first && !link.hops[i].flow.isPending()) {
                clock.at(first, link.hops[i].flow);
            }
        }
    }

    private long end(Hop hop) {
        Flow flow = hop.flow;
        if (flow.bottleneck != hop) {
            return Long.MAX_VALUE;
        }
        if (flow.isPending()) {
            return flow.due();
        }
        long wait = windowEnd - flow.finish;
        return wait > 0 && hop.link.crowd > 0 && wait <= PATIENCE * flow.bytes / flow.rate
                ? windowEnd
                : Math.max(clock.now(), flow.finish);
    }

    /** Whether every flow that started has ended. */
    public boolean isIdle() {
        return running == 0;
    }

    /** How long the open window has left. */
    public long window() {
        return Math.max(0, windowEnd - clock.now());
    }
}
