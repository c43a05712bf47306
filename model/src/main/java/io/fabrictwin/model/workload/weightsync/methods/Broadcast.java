package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.Communicator;
import io.fabrictwin.model.library.GpuStream;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Gather, broadcast and load, in lock step, as ROLL does it. A sender gathers its next bucket only when every worker
 * has loaded its last, and the stages' senders take turns under one lock. A worker whose own GPU has gathered the
 * bucket gets it by {@link Handover}, and the others by the library's broadcast, in a communicator with the sender.
 */
final class Broadcast implements SyncMethod {
    private final Sync sync;
    private final Library library;
    private final Buckets buckets;
    private final Gather gather;
    private final Optional<Handover> handover;
    private final long groupSetup;

    /** The trainers below this rank have a worker to hand buckets to. */
    private final int handing;

    /** The workers that have no such trainer. */
    private final int[] receivers;

    /** By turn; empty if there are no receivers. */
    private final List<Call> broadcasts = new ArrayList<>();

    private final int gathered;
    private final int received;
    private final int ready;
    private final int loaded;
    private final int lock;

    Broadcast(Settings settings, PlanBuilder plan, Sync sync) {
        this.sync = sync;
        library = Library.of(settings, plan);
        Shards workers = sync.workers();
        boolean collocated = sync.roles().collocated();
        buckets = new Buckets(settings, sync.roles(), collocated);
        handing = !collocated
                ? 0
                : buckets.wholeModel() ? 1 : Math.min(sync.trainers().count(), workers.count());
        receivers = workers.ranks().skip(handing).toArray();
        groupSetup =
                settings.get(SyncKeys.GROUP) == SyncKeys.Lifetime.PER_SYNC ? settings.get(SyncKeys.GROUP_SETUP) : 0;
        gather = new Gather(sync, plan, library, buckets, Math.max(1, handing));
        gathered = plan.buffer(buckets.gatheredBuffer(sync, "", this::getsBuckets));
        received = plan.buffer(sync.temporary("received bucket", rank -> receives(rank) ? buckets.largest() : 0));
        handover = collocated ? Optional.of(new Handover(settings, plan, sync, buckets, handing)) : Optional.empty();
        Map<Integer, Communicator> bySender = new HashMap<>();
        for (int turn = 0; turn < buckets.count() && receivers.length > 0; turn++) {
            Communicator group = bySender.computeIfAbsent(buckets.sender(turn), this::communicator);
            broadcasts.add(group.pipelinedBroadcast(buckets.get(turn).bytes(), Dtype.FP8, 0));
        }
        ready = plan.flag("signal ready");
        loaded = plan.flag("signal bucket-loaded");
        lock = plan.flag("signal lock");
    }

    private Communicator communicator(int sender) {
        int[] members =
                IntStream.concat(IntStream.of(sender), IntStream.of(receivers)).toArray();
        return library.communicator("from rank " + sender, RankGroups.of(members));
    }

    @Override
    public String backend() {
        return library.backend().orElse(Backend.DIRECT).toString();
    }

    @Override
    public long deliveredBytes() {
        return Math.multiplyExact(buckets.totalBytes(), sync.workers().count());
    }

    @Override
    public boolean callsInLockStep(Settings settings) {
        return gather.isInLockStep(settings);
    }

    @Override
    public HardwareBound bound() {
        HardwareBound bound = new HardwareBound(sync);
        Cluster cluster = sync.cluster();
        sync.workers()
                .ranks()
                .forEach(rank -> bound.collect(
                        rank,
                        buckets.totalBytes() - (rank < handing ? sync.trainers().bytes(rank) : 0)));
        for (int turn = 0; turn < broadcasts.size(); turn++) {
            int sender = buckets.sender(turn);
            int beside = (int) IntStream.of(receivers)
                    .filter(rank -> cluster.canLoadStore(sender, rank))
                    .count();
            if (beside < receivers.length) {
                bound.leave(1 + beside, buckets.get(turn).bytes());
            }
        }
        return bound;
    }

    @Override
    public void start(PlanBuilder plan, int job) {
        plan.lanes(rank -> lanes(rank, job));
        library.streams(job, List.of("gather", "receive"), (rank, streams) -> {
            if (!gather.turnsOf(rank).isEmpty()) {
                send(rank, streams.get(0));
            }
            if (receives(rank)) {
                new Phases(rank, buckets.count(), this::receive).issue(streams.get(1));
                Sync.endWorker(streams.get(1));
            }
        });
    }

    private List<Lane> lanes(int rank, int job) {
        List<Lane> lanes = new ArrayList<>();
        if (sync.trainers().contains(rank)) {
            lanes.add(sync.trainingLane(rank, job, sync::awaitFinish));
        }
        if (rank == 0) {
            lanes.add(sync.coordinator(job, gather.helpers(), sync.trainers()));
        }
        handover.filter(local -> local.contains(rank))
                .ifPresent(local ->
                        lanes.add(Sync.workerLane("load", job, new Phases(rank, buckets.count(), local::take))));
        return lanes;
    }

    private boolean receives(int rank) {
        return sync.workers().contains(rank) && rank >= handing;
    }

    private boolean getsBuckets(int rank) {
        return rank < handing || !buckets.turnsOf(rank).isEmpty();
    }

    private void send(int rank, GpuStream stream) {
        List<Integer> turns = gather.turnsOf(rank);
        boolean holdsModel = buckets.wholeModel() && rank == 0;
        boolean holdsBucket = !buckets.wholeModel() && getsBuckets(rank);
        stream.ops(Phases.once(rank, ops -> {
            ops.overhead((double) groupSetup);
            gather.source().prepare(ops);
            if (holdsModel) {
                ops.alloc(gathered, buckets.totalBytes());
            }
        }));
        new Phases(rank, turns.size(), (ordinal, ops) -> {
                    int turn = turns.get(ordinal);
                    if (holdsBucket) {
                        ops.alloc(gathered, buckets.get(turn).bytes());
                    }
                    gather.write(ops, turn, buckets.gathered(turn, rank, gathered));
                    if (holdsBucket) {
                        deliver(turn, ops);
                        ops.free(gathered);
                    }
                })
                .issue(stream);
        new Phases(rank, holdsModel ? turns.size() : 0, this::deliver).issue(stream);
        stream.ops(Phases.once(rank, ops -> {
            if (holdsModel) {
                ops.free(gathered);
            }
            gather.source().release(ops);
            handover.filter(local -> local.contains(rank)).ifPresent(local -> local.awaitLast(ops));
            sync.finish(ops);
            ops.add(Op::round);
        }));
    }

    private void deliver(int turn, PhaseOps ops) {
        ByteRange bucket = buckets.gathered(turn, ops.rank(), gathered);
        handover.filter(local -> local.contains(ops.rank())).ifPresent(local -> local.give(ops, turn, bucket));
        if (receivers.length == 0 || ops.rank() != buckets.sender(turn)) {
            return;
        }
        int ordinal = buckets.ordinal(turn);
        if (turn == 0) {
            ops.await(ready, receivers.length);
            ops.raise(lock);
        }
        ops.await(lock, ordinal + 1L);
        sync.call(ops);
        ops.call(broadcasts.get(turn), bucket.address(), bucket.address());
        ops.await(loaded, (ordinal + 1L) * receivers.length);
        if (turn + 1 < buckets.count()) {
            sync.signal(ops, buckets.sender(turn + 1), lock);
        }
    }

    private void receive(int turn, PhaseOps ops) {
        if (turn == 0) {
            ops.overhead((double) groupSetup);
            sync.signal(ops, buckets.sender(0), ready);
        }
        ops.alloc(received, buckets.get(turn).bytes());
        ops.call(broadcasts.get(turn), Address.NONE, Address.of(received));
        sync.load(ops, buckets.get(turn), buckets.alone(turn, ops.rank(), received));
        ops.free(received);
        sync.signal(ops, buckets.sender(turn), loaded);
    }
}
