package io.fabrictwin.sim.flow;

/** One flow's crossing of one link. */
final class Hop {
    final Flow flow;
    final Link link;

    /** Its place on the flow's way. */
    final int index;

    /** How much of the link's rate each byte uses up, in {@link Flow#UNIT}s. A bundle's is the sum of its members'. */
    long weight = Flow.UNIT;

    /** Its place among the link's hops, while the flow runs. */
    int place;

    Hop(Flow flow, Link link, int index) {
        this.flow = flow;
        this.link = link;
        this.index = index;
    }

    /** What the flow uses of the link at this rate, where {@link Link#WHOLE} is all of it. */
    long use(double rate) {
        return (long) (rate * weight * link.scale);
    }

    /** The picoseconds for which so many of the flow's bytes would fill the link. */
    double time(double bytes) {
        return bytes * weight / Flow.UNIT / link.rate;
    }

    /** The rate at which a flow that has just started would fill the link. */
    double room() {
        return (double) (Link.FULL - link.load) / Link.FULL * link.rate * Flow.UNIT / weight;
    }

    /** The same as {@link #use}, where {@link Link#FULL} is all of it. */
    long load(double rate) {
        return use(rate) / (Link.WHOLE / Link.FULL);
    }
}
