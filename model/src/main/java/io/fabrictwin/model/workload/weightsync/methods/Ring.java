package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.policy.Connection;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.stream.IntStream;

/**
 * NCCL's broadcast: a bucket passes from its sender along a run of consecutive ranks, each of which forwards a slice as
 * soon as it has it. Between nodes a slice is striped over one channel for each NIC and pipeline.
 *
 * <p>A large model has too many slices to list. A bucket then moves as its first slice, which fills the pipeline hop by
 * hop, and a body that streams over all hops at once. The links carry the same bytes for the same time, but as the body
 * has not yet arrived when a rank starts to forward it, the rank repeats the first slice in its place: see
 * {@link Sync#mayStream}.
 */
final class Ring {
    /** One step of NCCL's default 4 MiB buffer. */
    private static final long SLICE = 512 * Size.KIB;

    private static final long MOST_LISTED_SLICES = 50_000;

    private final Cluster cluster;
    private final Buckets buckets;
    private final int first;
    private final int count;
    private final int buffer;
    private final Backend backend;
    private final boolean streamed;
    private final int channels;
    private final int firstContext;
    private final int copied;
    private final int landed;

    /** Pieces before each turn: all of them, and those that reached the first rank from within its node. */
    private final long[] piecesBefore;

    private final long[] copiedToFirst;

    /** Each of the {@code count} ranks from {@code first} on receives into {@code buffer}. */
    Ring(Sync sync, PlanBuilder plan, Buckets buckets, int first, int count, int buffer) {
        cluster = plan.cluster();
        this.buckets = buckets;
        this.first = first;
        this.count = count;
        this.buffer = buffer;
        streamed = count > 1 && buckets.totalBytes() / SLICE > MOST_LISTED_SLICES / count && sync.mayStream();
        if (streamed) {
            plan.note(
                    "The broadcast has too many slices to list, so each bucket streams over all hops at once after its first slice."
                            + " Times and bytes hold, but the column doorbells counts far fewer than NCCL rings.");
        }
        channels = buckets.largest() < SLICE ? 1 : Reads.paths(cluster);
        Transport transport = plan.netTransport();
        backend = transport.backend();
        firstContext = connect(plan, transport);
        copied = plan.flag("signal slice-copied");
        landed = plan.flags(channels, channel -> "signal slice-landed" + (channels > 1 ? " " + channel : ""));
        piecesBefore = new long[buckets.count() + 1];
        copiedToFirst = new long[buckets.count() + 1];
        for (int turn = 0; turn < buckets.count(); turn++) {
            piecesBefore[turn + 1] = piecesBefore[turn] + pieces(turn);
            copiedToFirst[turn + 1] =
                    copiedToFirst[turn] + (cluster.sameNode(buckets.sender(turn), first) ? pieces(turn) : 0);
        }
    }

    private int connect(PlanBuilder plan, Transport transport) {
        int[] senders = IntStream.range(0, buckets.count())
                .map(buckets::sender)
                .distinct()
                .toArray();
        Peers peers = Peers.of(
                rank -> remote(
                        rank,
                        !buckets.turnsOf(rank).isEmpty()
                                ? IntStream.of(first)
                                : contains(rank) ? IntStream.of(rank + 1).filter(this::contains) : IntStream.empty()),
                rank -> remote(
                        rank,
                        rank == first
                                ? IntStream.of(senders)
                                : contains(rank) ? IntStream.of(rank - 1) : IntStream.empty()));
        int context = Integer.MAX_VALUE;
        for (int channel = 0; channel < channels; channel++) {
            context = Math.min(
                    context,
                    plan.connect(new Connection(
                            "channel " + channel, Context.Role.NET, channel, channel, 1, false, transport, peers)));
        }
        return context;
    }

    private int[] remote(int rank, IntStream peers) {
        return peers.filter(peer -> !cluster.sameNode(rank, peer)).toArray();
    }

    Backend backend() {
        return backend;
    }

    int count() {
        return count;
    }

    boolean contains(int rank) {
        return rank >= first && rank < first + count;
    }

    /** The sender's part. It returns once the bucket has left. */
    void send(Ops ops, int turn, ByteRange bucket) {
        ByteRange there = buckets.alone(turn, first, buffer);
        for (int piece = 0; piece < pieces(turn); piece++) {
            pass(ops, new Move(piece(bucket, piece, turn), piece(there, piece, turn)));
        }
        drain(ops, first);
    }

    /** A receiver's part. It returns once the bucket is here and has left for the next rank. */
    void relay(Ops ops, int turn) {
        int next = ops.rank() + 1;
        if (!contains(next)) {
            awaitPieces(ops, turn, pieces(turn));
            return;
        }
        ByteRange here = buckets.alone(turn, ops.rank(), buffer);
        ByteRange there = buckets.alone(turn, next, buffer);
        for (int piece = 0; piece < pieces(turn); piece++) {
            ByteRange target = piece(there, piece, turn);
            if (streamed && piece == 1) {
                long slice = here.bytes() / slices(turn);
                pass(ops, new Move(ByteRange.repeating(ops.rank(), buffer, slice, target.bytes()), target));
                awaitPieces(ops, turn, 2);
            } else {
                awaitPieces(ops, turn, piece + 1);
                pass(ops, new Move(piece(here, piece, turn), target));
            }
        }
        drain(ops, next);
    }

    /** With one receiver nothing is forwarded, and slices would gain nothing. */
    private long slices(int turn) {
        return count == 1 ? 1 : Math.max(1, buckets.get(turn).bytes() / SLICE);
    }

    private int pieces(int turn) {
        return (int) (streamed ? Math.min(2, slices(turn)) : slices(turn));
    }

    /** Slices are equal, but for the few bytes left over, which the first takes. */
    private ByteRange piece(ByteRange bucket, int piece, int turn) {
        long slice = bucket.bytes() / slices(turn);
        long leftover = bucket.bytes() % slices(turn);
        return bucket.part(
                piece == 0 ? 0 : leftover + piece * slice,
                piece == pieces(turn) - 1 ? bucket.bytes() : leftover + (piece + 1) * slice);
    }

    private void pass(Ops ops, Move move) {
        int peer = move.to().rank();
        if (cluster.sameNode(ops.rank(), peer)) {
            ops.copy(move);
            ops.add(op -> op.notify(peer, copied));
            return;
        }
        IntStream.range(0, channels)
                .forEach(channel -> ops.add(op -> move.stripe(channel, channels)
                        .applyTo(op.put(firstContext + channel, peer))
                        .signal(landed + channel)));
    }

    private void awaitPieces(Ops ops, int turn, int pieces) {
        boolean isFirst = ops.rank() == first;
        if (cluster.sameNode(ops.rank(), isFirst ? buckets.sender(turn) : ops.rank() - 1)) {
            ops.await(copied, (isFirst ? copiedToFirst[turn] : piecesBefore[turn]) + pieces);
        } else {
            long total = piecesBefore[turn] - (isFirst ? copiedToFirst[turn] : 0) + pieces;
            ops.add(op -> op.await(landed, total).legs(channels));
        }
    }

    private void drain(Ops ops, int peer) {
        if (!cluster.sameNode(ops.rank(), peer)) {
            IntStream.range(firstContext, firstContext + channels).forEach(context -> ops.add(op -> op.flush(context)));
        }
    }
}
