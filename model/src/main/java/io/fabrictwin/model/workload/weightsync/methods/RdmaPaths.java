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

/** One-sided transfers: copies within a domain, and else gets or puts, striped over every NIC and pipeline of the rank. */
final class RdmaPaths {
    private static final int MOST_PIPELINES = 8;

    /** A smaller transfer gains too little from stripes, and goes whole to one context. */
    private static final long STRIPE_FROM = 512 * Size.KIB;

    private final Cluster cluster;
    private final int firstContext;
    private final int contexts;

    RdmaPaths(String name, Transport transport, PlanBuilder plan) {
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
    private static int paths(Cluster cluster) {
        return cluster.nicsPerGpu() * Math.min(cluster.nic().pipelines(), MOST_PIPELINES);
    }

    int contexts() {
        return contexts;
    }

    boolean isRemote(Move move) {
        return !cluster.canLoadStore(move.from().rank(), move.to().rank());
    }

    /**
     * Starts the moves, each of which has this rank at one end; those through the NIC are in flight until {@link #finish}.
     *
     * @param turn picks the context of a move too small for stripes
     */
    void start(PhaseOps ops, List<Move> moves, int turn) {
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
                    ops.add(op -> part.applyTo(
                            part.to().rank() == ops.rank()
                                    ? op.get(context, part.from().rank())
                                    : op.put(context, part.to().rank())));
                }
            }
        }
    }

    void finish(PhaseOps ops) {
        IntStream.range(firstContext, firstContext + contexts).forEach(context -> ops.add(op -> op.flush(context)));
    }
}
