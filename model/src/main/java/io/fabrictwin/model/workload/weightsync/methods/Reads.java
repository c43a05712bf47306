package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.policy.Connection;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.List;
import java.util.stream.IntStream;

/** One-sided reads: copies within a node, and between nodes gets, striped over every NIC and pipeline of the reader. */
final class Reads {
    private static final int MOST_PIPELINES = 8;

    /** A smaller read gains too little from stripes, and goes whole to one context. */
    private static final long STRIPE_FROM = 512 * Size.KIB;

    private final Cluster cluster;
    private final int firstContext;
    private final int contexts;

    Reads(String name, Transport transport, PlanBuilder plan) {
        cluster = plan.cluster();
        contexts = paths(cluster);
        int first = Integer.MAX_VALUE;
        for (int slot = 0; slot < cluster.nicsPerGpu(); slot++) {
            // Queue pairs made one after another land on different pipelines.
            first = Math.min(
                    first,
                    plan.connect(new Connection(
                            name + (cluster.nicsPerGpu() > 1 ? " nic " + slot : ""),
                            Context.Role.PLAIN,
                            0,
                            slot,
                            contexts / cluster.nicsPerGpu(),
                            false,
                            transport,
                            Peers.everyone(cluster.ranks()))));
        }
        firstContext = first;
    }

    /** How many queue pairs it takes to fill a GPU's NICs. */
    static int paths(Cluster cluster) {
        return cluster.nicsPerGpu() * Math.min(cluster.nic().pipelines(), MOST_PIPELINES);
    }

    int contexts() {
        return contexts;
    }

    boolean isRemote(Move move) {
        return !cluster.sameNode(move.from().rank(), move.to().rank());
    }

    /**
     * Starts the reads; those between nodes are in flight until {@link #finish}.
     *
     * @param turn picks the context of a read too small for stripes
     */
    void start(Ops ops, List<Move> moves, int turn) {
        for (int i = 0; i < moves.size(); i++) {
            Move move = moves.get(i);
            if (!isRemote(move)) {
                ops.copy(move);
                continue;
            }
            int stripes = move.bytes() < STRIPE_FROM ? 1 : contexts;
            for (int stripe = 0; stripe < stripes; stripe++) {
                Move part = move.stripe(stripe, stripes);
                int context = firstContext + (turn + i + stripe) % contexts;

                if (part.bytes() > 0) {
                    ops.add(op -> part.applyTo(op.get(context, part.from().rank())));
                }
            }
        }
    }

    void finish(Ops ops) {
        IntStream.range(firstContext, firstContext + contexts).forEach(context -> ops.add(op -> op.flush(context)));
    }

    /** Returns once the bytes are here. */
    void read(Ops ops, List<Move> moves) {
        // Copies box the lane, so the gets go first.
        List<Move> remote = moves.stream().filter(this::isRemote).toList();
        start(ops, remote, 0);
        moves.stream().filter(move -> !isRemote(move)).forEach(ops::copy);
        if (!remote.isEmpty()) {
            finish(ops);
        }
    }
}
