package io.fabrictwin.model.plan;

import io.fabrictwin.model.protocol.PostingRules;

/**
 * How a context's posts travel, and what they cost. Times are picoseconds.
 *
 * @param postCost spent on each put or get by whoever writes its WQEs
 * @param doorbellCost spent on each ring by whoever rings
 * @param enqueueCost under a proxy, spent by the lane on each descriptor
 * @param extraLatency software's addition to each transfer's way, such as the proxy noticing a descriptor
 * @param ringDepth descriptors in each of a proxy's rings
 * @param efficiency the share of a pipeline's rate that this software reaches: a byte uses 1 / efficiency of it
 * @param streamRate the most that one context moves to one peer, in bytes per second
 * @param proxyThreads under a proxy, how many threads of a rank share such contexts among them
 */
public record Transport(
        Backend backend,
        Posting posting,
        PostingRules rules,
        long postCost,
        long doorbellCost,
        long enqueueCost,
        long extraLatency,
        int ringDepth,
        double efficiency,
        double streamRate,
        int proxyThreads) {
    public Transport(
            Backend backend,
            Posting posting,
            PostingRules rules,
            long postCost,
            long doorbellCost,
            long enqueueCost,
            long extraLatency,
            int ringDepth,
            double efficiency,
            double streamRate) {
        this(
                backend,
                posting,
                rules,
                postCost,
                doorbellCost,
                enqueueCost,
                extraLatency,
                ringDepth,
                efficiency,
                streamRate,
                1);
    }

    public Transport withProxy(long cost, long descriptorCost, int threads) {
        return new Transport(
                backend,
                posting,
                rules,
                cost,
                doorbellCost,
                descriptorCost,
                extraLatency,
                ringDepth,
                efficiency,
                streamRate,
                threads);
    }
}
