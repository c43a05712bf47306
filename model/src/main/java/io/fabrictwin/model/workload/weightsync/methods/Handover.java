package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.stream.IntStream;

/**
 * Gives a gathered bucket to the worker on the same GPU. The trainer flattens it into a buffer of its own, gloo gathers
 * the IPC handles to each engine's first rank, and that rank calls the engine. One bucket loads while the next is
 * gathered.
 */
final class Handover {
    private final Sync sync;
    private final Buckets buckets;
    private final int count;
    private final long glooLatency;
    private final int flat;
    private final int handles;
    private final int called;
    private final int loaded;

    /** For the ranks from 0 up to {@code count}. */
    Handover(Settings settings, PlanBuilder plan, Sync sync, Buckets buckets, int count) {
        this.sync = sync;
        this.buckets = buckets;
        this.count = count;
        glooLatency = settings.get(SyncKeys.GLOO_LATENCY);
        flat = plan.buffer(sync.temporary("flattened bucket", rank -> rank < count ? buckets.largest() : 0));
        handles = plan.flag("signal handle");
        called = plan.flag("signal load");
        loaded = plan.flag("signal loaded");
    }

    boolean contains(int rank) {
        return rank < count;
    }

    /** The trainer's part. */
    void give(PhaseOps ops, int turn, ByteRange gathered) {
        ops.await(loaded, turn);
        ops.alloc(flat, gathered.bytes());
        ops.copy(new Move(gathered, buckets.alone(turn, ops.rank(), flat)));
        ops.overhead((double) glooLatency);
        sync.signal(ops, engine(ops.rank()), handles);
    }

    void awaitLast(PhaseOps ops) {
        ops.await(loaded, buckets.count());
    }

    /** The worker's part. */
    void take(int turn, PhaseOps ops) {
        int rank = ops.rank();
        if (rank == engine(rank)) {
            int end = Math.min(count, rank + sync.roles().engineSize());
            ops.await(handles, (turn + 1L) * (end - rank));
            sync.call(ops);
            IntStream.range(rank, end).forEach(member -> sync.signal(ops, member, called));
        }
        ops.await(called, turn + 1L);
        sync.load(ops, buckets.get(turn), buckets.alone(turn, rank, flat));
        ops.free(flat);
        ops.raise(loaded);
    }

    private int engine(int rank) {
        return rank - rank % sync.roles().engineSize();
    }
}
