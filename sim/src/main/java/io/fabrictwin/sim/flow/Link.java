package io.fabrictwin.sim.flow;

import io.fabrictwin.model.units.Time;
import java.util.Arrays;

/** A resource of finite rate, with the flows that cross it now. Its sums are integers, so that order cannot change them. */
public final class Link {
    /** The whole rate, in the units of {@link #demand}, which may be many times that. */
    static final long FULL = 1L << 40;

    /** The whole rate, in the finer units of {@link #spare}. */
    static final long WHOLE = 1L << 60;

    /** Bytes a picosecond. */
    final double rate;

    final double scale;
    final Cause cause;
    Hop[] hops = new Hop[2];
    int count;

    /** What the flows would use if each ran at its ceiling. */
    long demand;

    /** How many flows have it as their bottleneck. */
    int binds;

    /** Its flows at the last solve, if they were a crowd; otherwise 0. */
    int crowd;

    // The solver's working state.
    boolean queued;
    long visit;
    long spare;
    long weight;

    public Link(double bytesPerSecond, Cause cause) {
        rate = bytesPerSecond / Time.SECOND;
        scale = (double) WHOLE / Flow.UNIT / rate;
        this.cause = cause;
    }

    /** A link that could carry every flow at its ceiling slows nobody, and the solver never crosses it. */
    boolean isContended() {
        return demand > FULL;
    }

    boolean isWithinRate() {
        double used = 0;
        for (int i = 0; i < count; i++) {
            used += hops[i].flow.rate * hops[i].weight / Flow.UNIT;
        }
        return used <= rate * (1 + 1e-6);
    }

    /** The rate that each flow which is not fixed yet would get here. */
    double level() {
        return (double) spare / WHOLE * rate * Flow.UNIT / weight;
    }

    void add(Hop hop) {
        if (count == hops.length) {
            hops = Arrays.copyOf(hops, 2 * count);
        }
        // A flow mostly comes back to the place that it left, and storing a reference costs more than reading it.
        if (hops[count] != hop) {
            hops[count] = hop;
        }
        hop.place = count++;
        demand += hop.demand;
    }

    void remove(Hop hop) {
        if (hop.place != --count) {
            hops[hop.place] = hops[count];
            hops[count].place = hop.place;
        }
        demand -= hop.demand;
    }
}
