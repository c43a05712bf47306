package io.fabrictwin.sim.flow;

import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.event.Timer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Bytes on their way over a fixed set of links. A flow is started again for each transfer that takes that way. */
public abstract class Flow extends Timer {
    /** A weight of 1. Weights are integers, so that their sums do not depend on their order. */
    static final long UNIT = 1L << 28;

    private static final double HEAVIEST = 1 << 14;

    final Hop[] hops;

    /** The rate that it would have alone. Rates are in bytes a picosecond. */
    double ceiling;

    /** 0 until it is first solved. */
    double rate;

    /** Where it is held below its ceiling, if anywhere. */
    @Nullable
    Hop bottleneck;

    long bytes;
    long finish;

    // The solver's working state.
    long visit;
    double share;
    double boundAt;
    boolean unbound;

    private final FairShare network;
    private final double limit;
    private final Cause limitCause;
    private Cause ceilingCause;
    private Cause cause;
    private boolean weighed;
    private double remaining;
    private long since;

    /** @param limit the flow's own most, in bytes per second */
    protected Flow(FairShare network, Link[] links, double limit, Cause limitCause) {
        this.network = network;
        this.limit = limit / Time.SECOND;
        this.limitCause = limitCause;
        ceilingCause = limitCause;
        cause = limitCause;
        hops = new Hop[links.length];
        for (int i = 0; i < hops.length; i++) {
            hops[i] = new Hop(this, links[i], i);
        }
    }

    /** The trail that the running transfer's time is added to. */
    protected abstract Trail trail();

    /** The last byte has left. */
    protected abstract void ended();

    /** Sets how much of a link's rate each byte uses up. Only between transfers. */
    public final void weigh(int hop, double weight) {
        hops[hop].weight = Math.max(1, Math.round(Math.min(weight, HEAVIEST) * UNIT));
        weighed = false;
    }

    /** Returns false, and never calls {@link #ended}, if the bytes take no time. */
    public final boolean start(long size) {
        if (!weighed) {
            findCeiling();
        }
        if (size == 0 || ceiling == Double.POSITIVE_INFINITY) {
            return false;
        }
        bytes = size;
        remaining = (double) size;
        long admission = network.admission(this);
        if (admission > network.clock.now()) {
            network.clock.at(admission, this);
        } else {
            network.add(this);
        }
        return true;
    }

    private void findCeiling() {
        ceiling = limit;
        ceilingCause = limitCause;
        for (Hop hop : hops) {
            double alone = hop.link.rate * UNIT / hop.weight;
            if (alone < ceiling || (alone == ceiling && hop.link.cause.compareTo(ceilingCause) > 0)) {
                ceiling = alone;
                ceilingCause = hop.link.cause;
            }
        }
        for (Hop hop : hops) {
            hop.demand = Math.round(ceiling * hop.weight / UNIT / hop.link.rate * Link.FULL);
        }
        weighed = true;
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

    /** Returns whether its finish may have moved. */
    final boolean runAt(double newRate, long now) {
        Cause newCause = bottleneck == null ? ceilingCause : bottleneck.link.cause;
        if (newCause != cause) {
            if (rate > 0) {
                trail().reach(now, cause);
            }
            cause = newCause;
        }
        if (newRate == rate) {
            return false;
        }
        remaining -= rate * (now - since);
        since = now;
        rate = newRate;
        finish = network.clock.later(remaining > 0 ? (long) (remaining / rate + 0.5) : 0);
        return true;
    }

    @Override
    protected final void fire() {
        if (rate == 0) {
            network.add(this);
            return;
        }
        trail().reach(network.clock.now(), cause);
        network.remove(this);
        bindTo(null);
        rate = 0;
        ended();
    }

    /** In bytes per second; 0 when it is not running. */
    public final double bytesPerSecond() {
        return rate * Time.SECOND;
    }

    /** Lists all that the running transfer's future depends on, with times taken from now. */
    public final void describe(LongConsumer state) {
        long now = network.clock.now();
        state.accept(isPending() ? due() - now : -1);
        state.accept(Double.doubleToLongBits(rate));
        if (rate > 0) {
            state.accept(bottleneck == null ? -1 : bottleneck.index);
            state.accept(Double.doubleToLongBits(remaining));
            state.accept(since - now);
        }
    }
}
