package io.fabrictwin.sim.flow;

import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.event.Timer;
import org.jspecify.annotations.Nullable;

/**
 * Bytes on their way over a fixed set of links. A flow is started again for each transfer that takes that way.
 *
 * <p>A flow may stand for a bundle of alike ones. Its bytes and its rate are then one member's, and its weight on a link
 * counts the members that cross it, so that it gets the share that they would get.
 */
public abstract class Flow extends Timer {
    /** A weight of 1. Weights are integers, so that their sums do not depend on their order. */
    static final long UNIT = 1L << 28;

    private static final double HEAVIEST = 1 << 20;

    final Hop[] hops;

    /** The rate that it would have alone. Rates are in bytes a picosecond. */
    double ceiling;

    /** 0 while it is not running. */
    double rate;

    /** Where it is held below its ceiling, if anywhere. */
    @Nullable
    Hop bottleneck;

    double bytes;
    long started;
    long finish;

    /** Whether it is among the {@link DistantEnds}. */
    boolean distant;

    // The solver's working state.
    long visit;
    double share;
    double boundAt;
    boolean unbound;

    private final FairShare links;
    private final Cause limitCause;
    private double limit = Rate.UNLIMITED;
    private Cause ceilingCause;
    private Cause cause;
    private boolean weighed;
    private int rateChanges;
    private double remaining;
    private double movedEarlier;
    private long since;

    /** @param limitCause takes the blame while the flow runs at its own {@link #limit} */
    protected Flow(FairShare links, Link[] way, Cause limitCause) {
        this.links = links;
        this.limitCause = limitCause;
        ceilingCause = limitCause;
        cause = limitCause;
        hops = new Hop[way.length];
        for (int i = 0; i < hops.length; i++) {
            hops[i] = new Hop(this, way[i], i);
        }
    }

    /** The path that the running transfer's time is added to. */
    protected abstract CriticalPath criticalPath();

    /** The last byte has left. */
    protected abstract void ended();

    protected final int hops() {
        return hops.length;
    }

    protected final Link link(int hop) {
        return hops[hop].link;
    }

    /** Sets how much of a link's rate each byte uses up. Only between transfers. */
    public final void weigh(int hop, double weight) {
        assert rate == 0 : "a running flow is weighed";
        hops[hop].weight = Math.max(1, Math.round(Math.min(weight, HEAVIEST) * UNIT));
        weighed = false;
    }

    /** Sets the flow's own most, in bytes per second. Only between transfers. */
    public final void limit(double bytesPerSecond) {
        weighed &= limit == bytesPerSecond;
        limit = bytesPerSecond;
    }

    /** Returns false, and never calls {@link #ended}, if the bytes take no time. */
    public final boolean start(double size) {
        assert rate == 0 : "a flow is started twice";
        if (!weighed || rateChanges != links.rateChanges) {
            findCeiling();
        }
        if (size == 0 || ceiling == Double.POSITIVE_INFINITY) {
            return false;
        }
        bytes = size;
        movedEarlier = 0;
        remaining = size;
        since = links.clock.now();
        links.add(this);
        return true;
    }

    /** Ends a running transfer where it is, without a call of {@link #ended}. */
    public final void abort() {
        links.clock.cancel(this);
        stop(moved(links.clock.now()));
    }

    /** The bytes of the running transfer that have still to leave. */
    public final double left() {
        return bytes - moved(links.clock.now());
    }

    /** Takes a running transfer off its links, and returns what it has left. */
    public final double suspend() {
        double left = left();
        abort();
        return left;
    }

    /** Goes on with a suspended transfer. */
    protected void resume(double left) {
        double whole = bytes;
        start(Math.max(left, Double.MIN_NORMAL));
        bytes = whole;
        movedEarlier = whole - left;
    }

    private void findCeiling() {
        ceiling = limit / Time.SECOND;
        ceilingCause = limitCause;
        for (Hop hop : hops) {
            double alone = hop.link.rate * UNIT / hop.weight;
            if (alone < ceiling || (alone == ceiling && hop.link.cause.compareTo(ceilingCause) > 0)) {
                ceiling = alone;
                ceilingCause = hop.link.cause;
            }
        }
        weighed = true;
        rateChanges = links.rateChanges;
    }

    final void bindTo(@Nullable Hop hop) {
        if (bottleneck != hop) {
            if (bottleneck != null) {
                bottleneck.link.binds--;
            }
            if (hop != null) {
                hop.link.binds++;
            }
            bottleneck = hop;
        }
    }

    /**
     * Returns whether its finish may have moved.
     *
     * @param from when the rate took effect, which for a shared solve is in the past
     */
    final boolean runAt(double newRate, long from) {
        long now = links.clock.now();
        Cause newCause = bottleneck == null ? ceilingCause : bottleneck.link.cause;
        if (newCause != cause) {
            if (rate > 0) {
                criticalPath().reach(now, cause);
            }
            cause = newCause;
        }
        if (newRate == rate) {
            return false;
        }
        for (Hop hop : hops) {
            hop.link.load += hop.load(newRate) - hop.load(rate);
        }
        if (from > since) {
            remaining -= rate * (from - since);
            since = from;
        }
        rate = newRate;
        long left = remaining > 0 ? (long) (remaining / rate + 0.5) : 0;
        finish = links.clock.later(Math.max(0, left - (now - since)));
        return true;
    }

    @Override
    protected final void fire() {
        stop(bytes);
        ended();
    }

    private void stop(double moved) {
        criticalPath().reach(links.clock.now(), cause);
        links.remove(this, moved - movedEarlier);
        bindTo(null);
        rate = 0;
    }

    /** The bytes of the running transfer that have left by now. */
    public final double moved(long now) {
        return Math.min(bytes, bytes - remaining + rate * (now - since));
    }

    /** Without those that left before it was suspended, which its links have counted already. */
    final double movedSinceStart(long now) {
        return moved(now) - movedEarlier;
    }

    /** 0 when it is not running. */
    public final double bytesPerSecond() {
        return rate * Time.SECOND;
    }
}
