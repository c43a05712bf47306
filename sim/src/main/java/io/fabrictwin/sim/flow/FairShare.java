package io.fabrictwin.sim.flow;

import io.fabrictwin.sim.event.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Shares links max-min fairly among flows. A flow that meets no full link runs at its ceiling without a solve, and all other
 * changes of an instant cost one. Solves cross only links that bind a flow, and any other that turns out to be overloaded.
 */
public final class FairShare {
    final Clock clock;

    private final Solver solver = new Solver();
    private final DistantEnds distantEnds;
    private final SharedSolves shared;
    private final List<Flow> quickened = new ArrayList<>();
    private int running;

    /** Counts the changes of a link's rate, each of which outdates the flows' ceilings. */
    int rateChanges;

    /** @param maySharedSolve whether changes on crowded links may wait for each other, once exact solves prove costly */
    public FairShare(Clock clock, boolean maySharedSolve) {
        this.clock = clock;
        distantEnds = new DistantEnds(clock);
        shared = new SharedSolves(clock, maySharedSolve);
    }

    void add(Flow flow) {
        running++;
        for (Hop hop : flow.hops) {
            hop.link.add(hop);
        }
        if (shared.start(flow)) {
            time(flow);
            return;
        }
        flow.runAt(flow.ceiling, clock.now());
        boolean alone = true;
        for (Hop hop : flow.hops) {
            if (hop.link.binds > 0 || hop.link.isOverloaded()) {
                solver.drawIn(hop.link);
                alone = false;
            }
        }
        if (alone) {
            clock.at(flow.finish, flow);
        }
    }

    void remove(Flow flow, double moved) {
        running--;
        boolean deferred = shared.end(flow);
        for (Hop hop : flow.hops) {
            if (!deferred && hop.link.binds > (flow.bottleneck == hop ? 1 : 0)) {
                solver.drawIn(hop.link);
            }
            hop.link.remove(hop, moved);
        }
    }

    /** Gives a link another rate. Its flows go on from where they are. */
    public void setRate(Link link, double bytesPerSecond) {
        List<Flow> flows = link.flows();
        double[] left = flows.stream().mapToDouble(Flow::suspend).toArray();
        link.setRate(bytesPerSecond);
        rateChanges++;
        for (int i = 0; i < left.length; i++) {
            flows.get(i).resume(left[i]);
        }
    }

    /** Brings the rates up to date. */
    public void settle() {
        if (solver.linkCount > 0) {
            shared.solvedAtOnce(solve(clock.now()));
        }
        if (shared.isDue()) {
            solver.tolerate(SharedSolves.TOLERANCE);
            long from = shared.release(solver::drawIn);
            shared.solvedTogether(solve(from));
        }
    }

    /** Returns how many flows it looked at. */
    private int solve(long from) {
        int looked = 0;
        while (solver.linkCount > 0) {
            solver.solve();
            looked += solver.flowCount;
            for (int i = 0; i < solver.flowCount; i++) {
                Flow flow = solver.flows[i];
                if (flow.share > flow.rate) {
                    quickened.add(flow);
                }
                if (flow.runAt(flow.share, from) || !flow.isPending()) {
                    time(flow);
                }
            }
            assert shared.isOn()
                            || Arrays.stream(solver.links, 0, solver.linkCount).noneMatch(Link::isOverloaded)
                    : "a link carries more than its rate";
            solver.clear();
            drawInOverloaded();
        }
        solver.forget();
        return looked;
    }

    private void drawInOverloaded() {
        for (Flow flow : quickened) {
            for (Hop hop : flow.hops) {
                if (hop.link.isOverloaded() && !solver.mayBind(hop.link)) {
                    solver.drawIn(hop.link);
                }
            }
        }
        quickened.clear();
    }

    private void time(Flow flow) {
        clock.cancel(flow);
        if (flow.bottleneck == null || !flow.bottleneck.link.isCrowded() || !distantEnds.take(flow)) {
            clock.at(flow.finish, flow);
        }
    }

    /** Whether every flow that started has ended. */
    public boolean isIdle() {
        return running == 0;
    }

    /** Whether some change has waited for a shared solve, so that the times are not exact. */
    public boolean hasSharedSolves() {
        return shared.hasWaited();
    }
}
