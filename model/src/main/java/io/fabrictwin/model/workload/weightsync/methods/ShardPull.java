package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Attachment;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Resharding;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.TransferTable;
import java.util.ArrayList;
import java.util.List;

/**
 * Each worker reads its own slices straight from the trainers' shards into its weights. Nothing is gathered, trimmed or
 * allocated.
 */
final class ShardPull implements SyncMethod {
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
            "Whether a slice that is strided in memory moves as one read, or as one for each row.");
    private static final Key<TableRows> TABLE_ROWS = Key.of(
            "workload.transfer_rows",
            Types.choice(TableRows.class),
            "auto",
            "Whether a row of transfers.csv is one tensor's slice, or covers ranges of layers and experts. `auto` takes ranges past 250,000 slices.");
    static final List<Key<?>> KEYS = List.of(STRIDED, TABLE_ROWS);

    private static final int MOST_TENSOR_ROWS = 250_000;

    private final Sync sync;
    private final Resharding resharding;
    private final ShardReader.Common reading;
    private final ReferenceCosts costs;
    private final SyncKeys.Guard guard;

    private final int source;
    private final int registered;
    private final int published;

    ShardPull(Settings settings, PlanBuilder plan, Sync sync) {
        this.sync = sync;
        resharding = Resharding.of(sync.roles())
                .orElseThrow(() -> settings.error(
                        SyncKeys.METHOD,
                        "from " + sync.trainers().count() + " trainers to "
                                + sync.workers().count() + " workers, the plan is past the limit of "
                                + Numbers.grouped(Roles.MAX_PIECES) + " transfers; use fewer shards or replicas"));
        Reads reads = new Reads("pull", sync.transport(), plan);
        costs = ReferenceCosts.from(settings, sync, reads);
        guard = settings.get(SyncKeys.GUARD);

        source = guard == SyncKeys.Guard.SNAPSHOT
                ? plan.buffer(sync.temporary("snapshot of the weights", sync.trainers()::bytes))
                : sync.trainerWeights();
        registered = plan.flag("signal shard-published");
        published = plan.flag("signal published");

        reading = new ShardReader.Common(
                sync,
                reads,
                costs,
                settings.get(STRIDED) == StridedReads.ROW_BY_ROW,
                source,
                published,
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
    public List<Lane> lanes(int rank, int job) {
        List<Lane> lanes = new ArrayList<>();
        if (sync.trainers().contains(rank)) {
            lanes.add(sync.trainingLane(rank, job, this::publish));
            if (guard == SyncKeys.Guard.SNAPSHOT && sync.trainers().bytes(rank) > 0) {
                lanes.add(Sync.lane("snapshot", job, Phases.once(rank, ops -> {
                    sync.awaitFinish(ops, sync.workers().count());
                    ops.free(source);
                })));
            }
        }
        if (sync.workers().contains(rank)) {
            lanes.addAll(new ShardReader(reading, resharding, rank).lanes(job));
        }
        return lanes;
    }

    private void publish(Ops ops) {
        int rank = ops.rank();
        long bytes = sync.trainers().bytes(rank);
        if (guard == SyncKeys.Guard.SNAPSHOT && bytes > 0) {
            ops.alloc(source, bytes);
            ops.copy(new Move(
                    ByteRange.of(rank, sync.trainerWeights(), 0, bytes), ByteRange.of(rank, source, 0, bytes)));
        }
        ops.overhead(costs.publishing(sync.trainers().tensors(rank), bytes));
        sync.signal(ops, 0, registered);
        if (rank == 0) {
            ops.await(registered, sync.trainers().count());
            sync.call(ops);
            sync.workers().ranks().forEach(worker -> sync.signal(ops, worker, published));
        }
        if (guard == SyncKeys.Guard.WAIT) {
            sync.awaitFinish(ops, sync.workers().count());
        }
    }
}
