package io.fabrictwin.sim.flow;

import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.event.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The short cut {@code shared-solves}. On a crowded link every start and end moves every rate, so the exact solver's work
 * grows with the square of the flows. Once that proves costly, such changes wait for each other and share one solve.
 *
 * <p>No flow waits: a new one starts at the rate of its neighbours, and each ends at its own time. The new rates count from
 * the mean time of the changes that they answer, so that the errors before and after that time cancel to first order.
 */
final class SharedSolves extends Timer {
    /** Solves stay exact until they have looked at so many flows in all, and so many for each start and end. */
    private static final long COSTLY_IN_ALL = 1 << 19;

    private static final long COSTLY_A_CHANGE = 8;

    /** A solve is due after changes of this share of the last one's flows, or after this share of a flow's time. */
    private static final double STALENESS = 1.0 / 4;

    /** A rate that would change by less than this share is left as it is. */
    static final double TOLERANCE = 1e-3;

    private final Clock clock;
    private final boolean allowed;
    private final List<Link> links = new ArrayList<>();
    private long allChanges;
    private long allLooks;
    private boolean on;

    /** Whether changes outside the crowds wait too, since their solves spread into the crowds or are costly themselves. */
    private boolean everywhere;

    private boolean waited;
    private boolean expired;
    private int lastSolved;

    // The changes since the last shared solve.
    private int changes;
    private long first;
    private double sinceFirst;
    private double logDurations;
    private int ends;

    /** The geometric mean of the times of the flows that ended before the last shared solve; 0 if none did. */
    private double duration;

    // The flow that ended last, which often goes straight on with its queue pair's next WQE.
    private @Nullable Flow ended;
    private long endedAt;
    private double endedRate;
    private @Nullable Hop endedBottleneck;

    SharedSolves(Clock clock, boolean allowed) {
        this.clock = clock;
        this.allowed = allowed;
    }

    /** Gives a flow in a crowd a rate for the time being. Returns false if it is left to the exact solver. */
    boolean start(Flow flow) {
        long now = clock.now();
        if (on && flow == ended && endedAt == now) {
            flow.bindTo(endedRate < flow.ceiling ? endedBottleneck : null);
            flow.runAt(Math.min(endedRate, flow.ceiling), now);
            count(flow, -1);
            return true;
        }
        flow.started = now;
        if (!isDeferred(flow)) {
            return false;
        }
        double rate = flow.ceiling;
        for (Hop hop : flow.hops) {
            double there = hop.link.binds > 0 ? hop.link.boundRate : Math.max(hop.link.equalShare(), hop.room());
            if (there < rate) {
                rate = there;
                hop.link.boundRate = there;
                flow.bindTo(hop);
            }
        }
        flow.runAt(rate, now);
        defer(flow);
        return true;
    }

    /** Returns false if the flow's end is left to the exact solver. */
    boolean end(Flow flow) {
        if (!isDeferred(flow)) {
            return false;
        }
        ended = flow;
        endedAt = clock.now();
        endedRate = flow.rate;
        endedBottleneck = flow.bottleneck;
        defer(flow);
        count(flow, 1);
        return true;
    }

    private boolean isDeferred(Flow flow) {
        allChanges++;
        for (int i = 0; on && i < flow.hops.length; i++) {
            Link link = flow.hops[i].link;
            if (everywhere
                    ? link.binds > 0 || (flow.rate == 0 && flow.hops[i].room() < flow.ceiling)
                    : link.isCrowded()) {
                return true;
            }
        }
        return false;
    }

    private void defer(Flow flow) {
        for (Hop hop : flow.hops) {
            if (!hop.link.deferred && (hop.link.binds > 0 || hop.link.isOverloaded())) {
                hop.link.deferred = true;
                links.add(hop.link);
            }
        }
        if (!isPending() && !expired) {
            first = clock.now();
            clock.after((long) (STALENESS * (duration > 0 ? duration : flow.bytes / flow.rate)), this);
        }
        changes++;
        sinceFirst += clock.now() - first;
    }

    /** Counts a flow's end, or takes it back if the flow goes on. */
    private void count(Flow flow, int sign) {
        ends += sign;
        logDurations += sign * Math.log(1.0 + clock.now() - flow.started);
        if (sign < 0) {
            changes--;
            sinceFirst -= clock.now() - first;
        }
    }

    @Override
    protected void fire() {
        expired = true;
    }

    boolean isDue() {
        ended = null;
        waited |= changes > 0;
        return expired || (changes > 0 && changes >= STALENESS * lastSolved);
    }

    /** Hands over the links that have waited. Returns the mean time of their changes. */
    long release(Consumer<Link> solver) {
        long from = changes == 0 ? clock.now() : first + (long) (sinceFirst / changes);
        for (Link link : links) {
            link.deferred = false;
            solver.accept(link);
        }
        links.clear();
        duration = ends == 0 ? 0 : Math.exp(logDurations / ends);
        changes = 0;
        sinceFirst = 0;
        ends = 0;
        logDurations = 0;
        expired = false;
        clock.cancel(this);
        return from;
    }

    void solvedAtOnce(int flows) {
        allLooks += flows;
        if (allowed && allLooks > COSTLY_IN_ALL && allLooks > COSTLY_A_CHANGE * allChanges) {
            everywhere = on;
            on = true;
            allLooks = 0;
            allChanges = 0;
        }
    }

    void solvedTogether(int flows) {
        lastSolved = flows;
    }

    boolean isOn() {
        return on;
    }

    boolean hasWaited() {
        return waited;
    }
}
