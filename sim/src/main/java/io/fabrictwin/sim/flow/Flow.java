package io.fabrictwin.sim.flow;

import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.event.Timer;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Bytes on their way over a fixed set of links. A flow is started again for each transfer that takes that way. */
public abstract class Flow extends Timer {
    /** A weight of 1. Weights are integers, so that their sums do not depend on their order. */
    static final long UNIT = 1L << 28;

    private static final double HEAVIEST = 1 << 14;

    final Link[] links;
    final long[] weights;
    final long[] demands;
    final int[] places;
    /** The rate that it would have alone, and the hop that sets it; -1 if its own limit does. */
    double ceiling;

    int tightest;
    /** Bytes a picosecond; 0 until it is first solved. */
    double rate;

    long finish;

    // The solver's working state.
    long visit;
    double share;
    Cause shareCause = Cause.LATENCY;

    private final FairShare network;
    private final double limit;
    private final Cause limitCause;
    private boolean weighed;
    private double remaining;
    private long since;
    private Cause cause = Cause.LATENCY;

    /** @param limit the flow's own most, in bytes per second */
    protected Flow(FairShare network, Link[] links, double limit, Cause limitCause) {
        this.network = network;
        this.links = links;
        this.limit = limit / Time.SECOND;
        this.limitCause = limitCause;
        weights = new long[links.length];
        demands = new long[links.length];
        places = new int[links.length];
        Arrays.fill(weights, UNIT);
    }

    /** The trail that the running transfer's time is added to. */
    protected abstract Trail trail();

    /** The last byte has left. */
    protected abstract void ended();

    /** Sets how much of a link's rate each byte uses up. Only between transfers. */
    public final void weigh(int hop, double weight) {
        weights[hop] = Math.max(1, Math.round(Math.min(weight, HEAVIEST) * UNIT));
        weighed = false;
    }

    /** Returns false, and never calls {@link #ended}, if the bytes take no time. */
    public final boolean start(long bytes) {
        if (!weighed) {
            findCeiling();
        }
        if (bytes == 0 || ceiling == Double.POSITIVE_INFINITY) {
            return false;
        }
        remaining = (double) bytes;
        rate = 0;
        network.add(this);
        return true;
    }

    private void findCeiling() {
        ceiling = limit;
        tightest = -1;
        for (int hop = 0; hop < links.length; hop++) {
            double alone = links[hop].rate * UNIT / weights[hop];
            if (alone < ceiling || (alone == ceiling && links[hop].cause.compareTo(ceilingCause()) > 0)) {
                ceiling = alone;
                tightest = hop;
            }
        }
        for (int hop = 0; hop < links.length; hop++) {
            demands[hop] = Math.round(ceiling * weights[hop] / UNIT / links[hop].rate * Link.FULL);
        }
        weighed = true;
    }

    final Cause ceilingCause() {
        return tightest < 0 ? limitCause : links[tightest].cause;
    }

    /** Returns whether its finish may have moved. */
    final boolean runAt(double newRate, Cause newCause, long now) {
        if (newCause != cause) {
            if (rate > 0) {
                trail().reach(now, cause);
            }
            cause = newCause;
        }
        if (newRate == rate) {
            return false;
        }
        remaining = Math.max(0, remaining - rate * (now - since));
        since = now;
        rate = newRate;
        finish = network.clock.later(Math.round(remaining / rate));
        return true;
    }

    @Override
    protected final void fire() {
        trail().reach(finish, cause);
        network.remove(this);
        rate = 0;
        ended();
    }

    /** In bytes per second; 0 when it is not running. */
    public final double bytesPerSecond() {
        return rate * Time.SECOND;
    }

    /** Lists all that the running transfer's future depends on, with times taken from now. */
    public final void describe(LongConsumer state) {
        state.accept(Double.doubleToLongBits(rate));
        if (rate > 0) {
            state.accept(Double.doubleToLongBits(remaining));
            state.accept(since - network.clock.now());
        }
    }
}
