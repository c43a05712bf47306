package io.fabrictwin.sim.flow;

import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.units.Time;
import java.util.Arrays;
import java.util.List;

/** A resource of finite rate, with the flows that cross it now. Its sums are integers, so that order cannot change them. */
public final class Link {
    /** The whole rate, in the units of {@link #load}, which may be many times that until the next solve. */
    static final long FULL = 1L << 38;

    /** The whole rate, in the finer units of {@link #spare}. */
    static final long WHOLE = 1L << 60;

    /** Flows that fill a link exactly may pass its rate by this much through rounding. */
    private static final long ROUNDING = FULL >> 30;

    /** So many flows on a link that binds are a crowd: each start and end there moves many rates. */
    private static final int CROWD = 32;

    public final ResourceKind kind;

    /** Bytes a picosecond. */
    double rate;

    double scale;
    final Cause cause;
    Hop[] hops = new Hop[2];
    int count;
    long totalWeight;

    /** What the flows use at their present rates. */
    long load;

    /** How many flows have it as their bottleneck, and the rate that it last gave them. */
    int binds;

    double boundRate;

    /** Whether it waits for a shared solve. */
    boolean deferred;

    // The solver's working state.
    boolean queued;
    long drawnIn;
    long visit;
    long spare;
    long weight;

    /** Of the transfers that have ended: bytes times weight. */
    private double carried;

    public Link(double bytesPerSecond, ResourceKind kind) {
        this.kind = kind;
        cause = Cause.of(kind);
        setRate(bytesPerSecond);
    }

    /** Only while no flow runs on it. */
    void setRate(double bytesPerSecond) {
        assert count == 0;
        // What it has carried keeps the time that it took.
        carried *= rate == 0 ? 1 : bytesPerSecond / Time.SECOND / rate;
        rate = bytesPerSecond / Time.SECOND;
        scale = (double) WHOLE / Flow.UNIT / rate;
    }

    public double bytesPerSecond() {
        return rate * Time.SECOND;
    }

    public int flowCount() {
        return count;
    }

    /** A copy of the flows that cross it now. */
    public List<Flow> flows() {
        return Arrays.stream(hops, 0, count).map(hop -> hop.flow).distinct().toList();
    }

    /** Whether its flows leave less than a hundredth of it. */
    public boolean isFull() {
        return load > FULL - FULL / 100;
    }

    boolean isOverloaded() {
        return load > FULL + ROUNDING;
    }

    boolean isCrowded() {
        return count >= CROWD && binds > 0;
    }

    /** The rate that each flow would get here if all got the same. No fair share is less. */
    double equalShare() {
        return rate * Flow.UNIT / totalWeight;
    }

    /** The rate that each flow which is not fixed yet would get here. The floor matters only where a solve is overdue. */
    double level() {
        return Math.max((double) spare / WHOLE * rate * Flow.UNIT / weight, equalShare() / 2);
    }

    /** How long it would have taken, at its whole rate, to carry all that it has carried by now. */
    public double busyTime(long now) {
        double total = carried;
        for (int i = 0; i < count; i++) {
            total += hops[i].flow.movedSinceStart(now) * hops[i].weight;
        }
        return total / Flow.UNIT / rate;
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
        totalWeight += hop.weight;
    }

    void remove(Hop hop, double moved) {
        if (hop.place != --count) {
            hops[hop.place] = hops[count];
            hops[count].place = hop.place;
        }
        totalWeight -= hop.weight;
        load -= hop.load(hop.flow.rate);
        count(hop, moved);
    }

    /** Adds bytes that it has carried. */
    void count(Hop hop, double bytes) {
        carried += bytes * hop.weight;
    }
}
