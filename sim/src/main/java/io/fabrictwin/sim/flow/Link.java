package io.fabrictwin.sim.flow;

import io.fabrictwin.model.units.Time;
import java.util.Arrays;

/** A resource of finite rate, with the flows that cross it now. */
public final class Link {
    /** The whole rate, in the units of {@link #demand}. Sums are integers, so that they do not depend on their order. */
    static final long FULL = 1L << 40;

    /** Bytes a picosecond. */
    final double rate;

    final Cause cause;
    Flow[] flows = new Flow[2];
    /** Which of each flow's links this is. */
    int[] hops = new int[2];

    int count;
    /** What the flows would use if each ran at its ceiling. */
    long demand;

    // The solver's working state.
    boolean dirty;
    long visit;
    double spare;
    long weight;
    long fixedWeight;

    public Link(double bytesPerSecond, Cause cause) {
        rate = bytesPerSecond / Time.SECOND;
        this.cause = cause;
    }

    /** A link that could carry every flow at its ceiling slows nobody, and the solver never crosses it. */
    boolean isContended() {
        return demand > FULL;
    }

    void add(Flow flow, int hop) {
        if (count == flows.length) {
            flows = Arrays.copyOf(flows, 2 * count);
            hops = Arrays.copyOf(hops, 2 * count);
        }
        flows[count] = flow;
        hops[count] = hop;
        flow.places[hop] = count++;
        demand += flow.demands[hop];
    }

    void remove(Flow flow, int hop) {
        int place = flow.places[hop];
        if (place != --count) {
            flows[place] = flows[count];
            hops[place] = hops[count];
            flows[place].places[hops[place]] = place;
        }
        demand -= flow.demands[hop];
    }
}
