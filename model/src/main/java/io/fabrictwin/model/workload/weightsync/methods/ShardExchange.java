package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Attachment;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Resharding;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import io.fabrictwin.model.workload.weightsync.layouts.TransferTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Slices go straight from the trainers' shards into the workers' weights: each worker reads its own ({@code shard-pull}),
 * or each trainer writes them ({@code push}). Nothing is gathered, and the engine's loader never runs. If the types
 * differ, one side converts its whole shard in a copy.
 */
final class ShardExchange implements SyncMethod {
    enum StridedReads {
        PACKED,
        ROW_BY_ROW
    }

    enum TableRows {
        AUTO,
        TENSORS,
        RANGES
    }

    private static final Key<StridedReads> STRIDED = Key.of(
            "policy.strided_reads",
            Types.choice(StridedReads.class),
            "packed",
            "Whether a strided slice is one read, or one for each row.");
    private static final Key<TableRows> TABLE_ROWS = Key.of(
            "workload.transfer_rows", Types.choice(TableRows.class), "auto", "What one row of transfers.csv covers.");
    static final List<Key<?>> KEYS = List.of(STRIDED, TABLE_ROWS);

    private static final int MOST_TENSOR_ROWS = 250_000;

    private final Sync sync;
    private final Resharding resharding;
    private final ShardMover.Common moving;
    private final ReferenceCosts costs;
    private final SyncKeys.Guard guard;

    private final TrainerSource source;
    private final boolean convertsOnArrival;
    private final int landing;
    private final int registered;
    private final int published;
    private final int sourceReady;
    private final int pushed;

    ShardExchange(Settings settings, PlanBuilder plan, Sync sync, boolean pushes) {
        this.sync = sync;
        resharding = Resharding.of(sync.roles(), pushes)
                .orElseThrow(() -> settings.error(
                        SyncKeys.METHOD,
                        "from " + sync.trainers().count() + " trainers to "
                                + sync.workers().count() + " workers, the plan is past the limit of "
                                + Numbers.grouped(Roles.MAX_PIECES) + " transfers; use fewer shards or replicas"));
        RdmaPaths reads = new RdmaPaths(pushes ? "push" : "pull", sync.transport(), plan);
        costs = ReferenceCosts.from(settings, sync, reads);
        guard = settings.get(SyncKeys.GUARD);

        source = TrainerSource.toSend(sync, plan, guard == SyncKeys.Guard.SNAPSHOT);
        convertsOnArrival = sync.roles().convertsAt(Roles.Converter.RECEIVER);
        landing = convertsOnArrival
                ? plan.buffer(sync.temporary("received shard", sync.workers()::bytes))
                : sync.resident().workerWeights();
        sourceReady = plan.flag("signal source-ready");
        pushed = plan.flag("signal pushed");
        registered = plan.flag("signal shard-published");
        published = plan.flag("signal published");

        moving = new ShardMover.Common(
                sync,
                reads,
                costs,
                settings.get(STRIDED) == StridedReads.ROW_BY_ROW,
                source,
                landing,
                plan.flag("signal prepared"),
                plan.flags(resharding.places(), place -> "signal turn " + place),
                plan.flag("signal copied"));
        attachTable(settings.get(TABLE_ROWS), plan);
    }

    private void attachTable(TableRows rows, PlanBuilder plan) {
        boolean tooMany = rows == TableRows.AUTO && resharding.slices() > MOST_TENSOR_ROWS;
        if (tooMany) {
            plan.note("transfers.csv names ranges of layers and experts, since the plan has "
                    + Numbers.grouped(resharding.slices()) + " slices; " + TABLE_ROWS.name() + ": tensors lists each.");
        }
        plan.attach(new Attachment(
                "transfers.csv", new TransferTable(resharding, tooMany || rows == TableRows.RANGES)::rows));
    }

    @Override
    public String backend() {
        return costs.backend();
    }

    @Override
    public long deliveredBytes() {
        return sync.workers().totalBytes();
    }

    @Override
    public HardwareBound bound() {
        HardwareBound bound = new HardwareBound(sync);
        resharding
                .transfers()
                .forEach(transfer -> bound.move(transfer.source(), transfer.destination(), transfer.bytes()));
        return bound;
    }

    @Override
    public void start(PlanBuilder plan, int job) {
        plan.lanes(rank -> {
            List<Lane> lanes = new ArrayList<>();
            if (resharding.pushes()) {
                addPush(lanes, rank, job);
            } else {
                addPull(lanes, rank, job);
            }
            if (rank == 0) {
                Shards targets = resharding.pushes() ? sync.workers() : sync.trainers();
                lanes.add(Sync.lane("publish", job, Phases.once(0, ops -> {
                    ops.await(registered, targets.count());
                    sync.call(ops);
                    resharding.initiators().ranks().forEach(initiator -> sync.signal(ops, initiator, published));
                })));
                lanes.add(sync.coordinator(job, resharding.initiators().count(), targets));
            }
            return lanes;
        });
    }

    private void addPull(List<Lane> lanes, int rank, int job) {
        if (sync.trainers().contains(rank)) {
            addTrainer(lanes, rank, job, ops -> register(ops, sync.trainers()), sync::awaitFinish);
        }
        if (sync.workers().contains(rank)) {
            lanes.addAll(new ShardMover(moving, resharding, rank)
                    .lanes(
                            job,
                            ops -> {
                                makeRoom(ops);
                                ops.await(published, 1);
                            },
                            ops -> {
                                sync.finish(ops);
                                serve(ops);
                            }));
        }
    }

    /** A trainer is free once its own writes have completed, however far the others are. */
    private void addPush(List<Lane> lanes, int rank, int job) {
        if (sync.trainers().contains(rank)) {
            addTrainer(lanes, rank, job, ops -> ops.raise(sourceReady), ops -> ops.await(pushed, 1));
            lanes.addAll(new ShardMover(moving, resharding, rank)
                    .lanes(
                            job,
                            ops -> {
                                ops.await(sourceReady, 1);
                                ops.await(published, 1);
                            },
                            ops -> {
                                ops.raise(pushed);
                                sync.finish(ops);
                            }));
        }
        if (sync.workers().contains(rank)) {
            lanes.add(Sync.lane("receive", job, Phases.once(rank, ops -> {
                makeRoom(ops);
                register(ops, sync.workers());
                sync.awaitFinish(ops);
                if (convertsOnArrival) {
                    // Another rank saw these writes complete, which on some NICs does not yet let this GPU read them.
                    ops.add(Op::nicFence);
                }
                serve(ops);
            })));
        }
    }

    /**
     * @param offer says that the trainer's source is ready
     * @param awaitSent returns once nothing reads that source
     */
    private void addTrainer(
            List<Lane> lanes, int rank, int job, Consumer<PhaseOps> offer, Consumer<PhaseOps> awaitSent) {
        lanes.add(sync.trainingLane(rank, job, ops -> {
            source.prepare(ops);
            offer.accept(ops);
            if (guard == SyncKeys.Guard.WAIT) {
                awaitSent.accept(ops);
            }
        }));
        if (source.hasCopy(rank)) {
            lanes.add(Sync.lane("snapshot", job, Phases.once(rank, awaitSent.andThen(source::release))));
        }
    }

    private void register(PhaseOps ops, Shards shards) {
        ops.overhead(costs.publishing(shards.tensors(ops.rank()), shards.bytes(ops.rank())));
        sync.signal(ops, 0, registered);
    }

    private void makeRoom(PhaseOps ops) {
        if (convertsOnArrival) {
            ops.alloc(landing, sync.workers().bytes(ops.rank()));
        }
    }

    private void serve(PhaseOps ops) {
        int rank = ops.rank();
        if (convertsOnArrival) {
            Shards served = sync.roles().held(Roles.Converter.RECEIVER);
            List<Move> shard = List.of(new Move(
                    ByteRange.of(rank, landing, 0, sync.workers().bytes(rank)),
                    ByteRange.of(rank, sync.resident().workerWeights(), 0, served.bytes(rank))));
            sync.requantize(ops, served.weights(rank), shard, shard);
            ops.free(landing);
        }
        ops.add(op -> op.milestone(Sync.WORKER_RESUMES));
    }
}
