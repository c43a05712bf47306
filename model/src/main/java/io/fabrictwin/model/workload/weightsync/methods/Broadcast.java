package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gather, broadcast and trim, in lock step, as ROLL does it. A sender gathers its next bucket only when every worker
 * has trimmed its last, and the stages' senders take turns under one lock. A worker whose own GPU has gathered the
 * bucket gets it by {@link Handover}, and the others through the {@link Ring}.
 */
final class Broadcast implements SyncMethod {
    private final Sync sync;
    private final Buckets buckets;
    private final Gather gather;
    private final Optional<Handover> handover;
    private final Optional<Ring> ring;
    private final long groupSetup;
    private final boolean everyTeam;

    /** The trainers below this rank have a worker to hand buckets to. */
    private final int handing;

    private final int gathered;
    private final int received;
    private final int ready;
    private final int trimmed;
    private final int lock;

    Broadcast(Settings settings, PlanBuilder plan, Sync sync) {
        this.sync = sync;
        Shards workers = sync.workers();
        boolean collocated = sync.roles().collocated();
        buckets = new Buckets(settings, sync.roles(), collocated);
        everyTeam = collocated && !buckets.wholeModel();
        handing = everyTeam ? Math.min(sync.trainers().count(), workers.count()) : collocated ? 1 : 0;
        groupSetup =
                settings.get(SyncKeys.GROUP) == SyncKeys.Lifetime.PER_SYNC ? settings.get(SyncKeys.GROUP_SETUP) : 0;
        gather = new Gather(sync, plan, buckets, everyTeam ? handing : 0);
        gathered = plan.buffer(buckets.gatheredBuffer(sync, "", this::getsBuckets));
        received = plan.buffer(sync.temporary(
                "received bucket", rank -> workers.contains(rank) && rank >= handing ? buckets.largest() : 0));
        handover = collocated ? Optional.of(new Handover(settings, plan, sync, buckets, handing)) : Optional.empty();
        ring = handing < workers.count()
                ? Optional.of(
                        new Ring(sync, plan, buckets, workers.first() + handing, workers.count() - handing, received))
                : Optional.empty();
        ready = plan.flag("signal ready");
        trimmed = plan.flag("signal trimmed");
        lock = plan.flag("signal lock");
    }

    @Override
    public String backend() {
        return ring.map(Ring::backend).orElse(Backend.DIRECT).toString();
    }

    @Override
    public long deliveredBytes() {
        return Math.multiplyExact(buckets.totalBytes(), sync.workers().count());
    }

    @Override
    public List<Lane> lanes(int rank, int job) {
        List<Lane> lanes = new ArrayList<>();
        if (sync.trainers().contains(rank)) {
            int finishing = everyTeam ? handing : buckets.activeSenders();
            lanes.add(sync.trainingLane(rank, job, ops -> sync.awaitFinish(ops, finishing)));
            if (!turnsOfTeam(rank).isEmpty()) {
                lanes.add(sendingLane(rank, job));
            }
        }
        handover.filter(local -> local.contains(rank))
                .ifPresent(local ->
                        lanes.add(Sync.workerLane("load", job, new Phases(rank, buckets.count(), local::take))));
        ring.filter(receivers -> receivers.contains(rank))
                .ifPresent(receivers -> lanes.add(Sync.workerLane(
                        "receive",
                        job,
                        new Phases(rank, buckets.count(), (turn, ops) -> receive(receivers, turn, ops)))));
        return lanes;
    }

    private List<Integer> turnsOfTeam(int rank) {
        int leader = gather.leader(rank);
        return buckets.turnsOf(everyTeam && leader < handing ? 0 : leader);
    }

    private boolean getsBuckets(int rank) {
        return !turnsOfTeam(rank).isEmpty() && (everyTeam || rank == gather.leader(rank));
    }

    private Lane sendingLane(int rank, int job) {
        List<Integer> turns = turnsOfTeam(rank);
        boolean holdsModel = buckets.wholeModel() && rank == 0;
        boolean holdsBucket = !buckets.wholeModel() && getsBuckets(rank);
        Script start = Phases.once(rank, ops -> {
            ops.overhead((double) groupSetup);
            if (holdsModel) {
                ops.alloc(gathered, buckets.totalBytes());
            }
        });
        Script gathers = new Phases(rank, turns.size(), (ordinal, ops) -> {
            int turn = turns.get(ordinal);
            if (holdsBucket) {
                ops.alloc(gathered, buckets.get(turn).bytes());
            }
            gather.write(ops, buckets.get(turn), ordinal, buckets.gathered(turn, gather.leader(rank), gathered));
            if (holdsBucket) {
                deliver(turn, ops);
                ops.free(gathered);
            }
        });
        Script end = Phases.once(rank, ops -> {
            if (holdsModel) {
                ops.free(gathered);
            }
            handover.filter(local -> local.contains(rank)).ifPresent(local -> local.awaitLast(ops));
            if (rank < handing || !buckets.turnsOf(rank).isEmpty()) {
                sync.finish(ops);
            }
        });
        return Sync.lane(
                "gather", job, start, gathers, new Phases(rank, holdsModel ? turns.size() : 0, this::deliver), end);
    }

    private void deliver(int turn, Ops ops) {
        ByteRange bucket = buckets.gathered(turn, ops.rank(), gathered);
        handover.filter(local -> local.contains(ops.rank())).ifPresent(local -> local.give(ops, turn, bucket));
        if (ring.isEmpty() || ops.rank() != buckets.sender(turn)) {
            return;
        }
        int receivers = ring.get().count();
        int ordinal = buckets.ordinal(turn);
        if (turn == 0) {
            ops.await(ready, receivers);
            ops.raise(lock);
        }
        ops.await(lock, ordinal + 1L);
        sync.call(ops);
        ring.get().send(ops, turn, bucket);
        ops.await(trimmed, (ordinal + 1L) * receivers);
        if (turn + 1 < buckets.count()) {
            sync.signal(ops, buckets.sender(turn + 1), lock);
        }
    }

    /** A worker makes room for the next bucket before it answers for this one, so one answer does for both. */
    private void receive(Ring receivers, int turn, Ops ops) {
        if (turn == 0) {
            ops.overhead((double) groupSetup);
            ops.alloc(received, buckets.get(0).bytes());
            sync.signal(ops, buckets.sender(0), ready);
        }
        receivers.relay(ops, turn);
        sync.trim(ops, buckets.get(turn), buckets.alone(turn, ops.rank(), received));
        ops.free(received);
        if (turn + 1 < buckets.count()) {
            ops.alloc(received, buckets.get(turn + 1).bytes());
        }
        sync.signal(ops, buckets.sender(turn), trimmed);
    }
}
