package io.fabrictwin.model.workload.gin;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.List;
import java.util.stream.IntStream;

/** One lane for each of a run of contexts, sharing a rank's bytes evenly among contexts, peers and puts. */
final class PutLanes {
    /** {@code counted} waits on a counter for the sources, where otherwise the lane flushes. */
    record Shape(TrafficPattern pattern, long bytes, int contexts, int puts, boolean counted, long stagger) {}

    private final Cluster cluster;
    private final Shape shape;
    private final String name;
    private final int job;
    private final int firstContext;
    private final int source;
    private final int inbox;
    private final int firstSignal;
    private final int firstCounter;

    PutLanes(PlanBuilder plan, Shape shape, String name, int job, int firstContext, Memory memory) {
        this.cluster = plan.cluster();
        this.shape = shape;
        this.name = name;
        this.job = job;
        this.firstContext = firstContext;
        TrafficPattern pattern = shape.pattern();
        source = plan.buffer(new Buffer(
                name + " source", memory, rank -> pattern.peers(cluster, rank) > 0 ? shape.bytes() : 0, false));
        inbox = plan.buffer(
                new Buffer(name + " inbox", memory, rank -> pattern.inboxes(cluster, rank) * shape.bytes(), false));
        firstSignal = plan.flags(shape.contexts(), i -> "the signal of " + name + " " + i);
        firstCounter =
                shape.counted() ? plan.flags(shape.contexts(), i -> "the counter of " + name + " " + i) : Op.NONE;
    }

    List<Lane> of(int rank) {
        return IntStream.range(0, shape.contexts())
                .mapToObj(i -> Lane.of(name + " " + i, job, script(rank, i)))
                .toList();
    }

    private Script script(int rank, int context) {
        int peers = shape.pattern().peers(cluster, rank);
        long sends = (long) peers * shape.puts();
        long arrivals = (long) shape.pattern().senders(cluster, rank) * shape.puts();
        return Script.sequence(
                Script.times(
                        shape.stagger() > 0 && sends > 0 ? 1 : 0, (index, op) -> op.compute(rank * shape.stagger())),
                Script.times(sends, (index, op) -> put(rank, context, peers, index, op)),
                Script.times(Math.min(sends, 1), (index, op) -> {
                    if (shape.counted()) {
                        op.await(firstCounter + context, sends);
                    } else {
                        op.flush(firstContext + context);
                    }
                }),
                Script.times(Math.min(arrivals, 1), (index, op) -> op.await(firstSignal + context, arrivals)));
    }

    private void put(int rank, int context, int peers, long index, Op op) {
        int peer = shape.pattern().peer(cluster, rank, (int) (index % peers));
        long pieces = (long) shape.contexts() * peers * shape.puts();
        long piece = index * shape.contexts() + context;
        long each = shape.bytes() / pieces;
        long spare = shape.bytes() % pieces;
        long offset = piece * each + Math.min(piece, spare);
        long bytes = each + (piece < spare ? 1 : 0);
        op.put(firstContext + context, peer)
                .from(rank, source, offset, bytes)
                .into(peer, inbox, shape.pattern().inbox(rank) * shape.bytes() + offset, bytes)
                .signal(firstSignal + context)
                .counter(shape.counted() ? firstCounter + context : Op.NONE);
    }
}
