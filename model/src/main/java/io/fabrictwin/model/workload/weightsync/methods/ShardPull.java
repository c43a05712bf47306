package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Attachment;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.Block;
import io.fabrictwin.model.workload.weightsync.layouts.Resharding;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.TransferTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Each worker reads its own slices straight from the trainers' shards into its weights. Nothing is gathered, trimmed or
 * allocated. A worker has one lane for the network, and one for each trainer in its own node.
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

    /** Transfers that a worker keeps in flight: enough that one busy trainer does not leave its port idle. */
    private static final int WINDOW = 8;

    private static final int NETWORK = -1;

    private final Sync sync;
    private final Resharding resharding;
    private final Reads reads;
    private final ReferenceCosts costs;
    private final SyncKeys.Guard guard;
    private final boolean rowByRow;
    private final int source;
    private final int registered;
    private final int published;
    private final int read;
    private final int pulled;

    ShardPull(Settings settings, PlanBuilder plan, Sync sync) {
        this.sync = sync;
        resharding = Resharding.of(sync.roles())
                .orElseThrow(() -> settings.error(
                        SyncKeys.METHOD,
                        "from " + sync.trainers().count() + " trainers to "
                                + sync.workers().count() + " workers, the plan is past the limit of "
                                + Numbers.grouped(Roles.MAX_PIECES) + " transfers; use fewer shards or replicas"));
        reads = new Reads("pull", sync.transport(), plan);
        costs = ReferenceCosts.from(settings, sync, reads);
        guard = settings.get(SyncKeys.GUARD);
        rowByRow = settings.get(STRIDED) == StridedReads.ROW_BY_ROW;
        source = guard == SyncKeys.Guard.SNAPSHOT
                ? plan.buffer(sync.temporary("snapshot of the weights", sync.trainers()::bytes))
                : sync.trainerWeights();
        registered = plan.flag("signal shard-published");
        published = plan.flag("signal published");
        read = plan.flag("counter reads");
        pulled = plan.flag("signal pulled");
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
            Map<Integer, List<Resharding.Transfer>> byWay = resharding.to(rank).stream()
                    .collect(Collectors.groupingBy(
                            transfer -> sync.cluster().sameNode(transfer.source(), rank) ? transfer.source() : NETWORK,
                            TreeMap::new,
                            Collectors.toList()));
            List<Resharding.Transfer> remote = interleaved(byWay.getOrDefault(NETWORK, List.of()), rank);
            byWay.remove(NETWORK);
            byWay.forEach((trainer, transfers) -> lanes.add(Sync.lane(
                    "pull from rank " + trainer,
                    job,
                    pulls(rank, transfers, false),
                    Phases.once(rank, ops -> ops.raise(pulled)))));
            lanes.add(Sync.workerLane("pull", job, pulls(rank, remote, true), Phases.once(rank, ops -> {
                if (!remote.isEmpty()) {
                    reads.finish(ops);
                }
                ops.await(pulled, byWay.size());
                sync.finish(ops);
            })));
        }
        return lanes;
    }

    private void publish(Ops ops) {
        int rank = ops.rank();
        long bytes = sync.trainers().bytes(rank);
        if (guard == SyncKeys.Guard.SNAPSHOT && bytes > 0) {
            ops.alloc(source, bytes);
            ops.copy(new Move(Extent.of(rank, sync.trainerWeights(), 0, bytes), Extent.of(rank, source, 0, bytes)));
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

    /** Reads from all sources at an even pace, each worker starting at another, so that no trainer is rushed. */
    private List<Resharding.Transfer> interleaved(List<Resharding.Transfer> transfers, int worker) {
        record Due(double share, Resharding.Transfer transfer) {}
        List<List<Resharding.Transfer>> bySource = new ArrayList<>(transfers.stream()
                .collect(Collectors.groupingBy(Resharding.Transfer::source, TreeMap::new, Collectors.toList()))
                .values());
        Collections.rotate(bySource, (int) ((long) (worker - sync.workers().first())
                * bySource.size()
                / sync.workers().count()));
        List<Due> schedule = new ArrayList<>();
        for (int place = 0; place < bySource.size(); place++) {
            List<Resharding.Transfer> ofSource = bySource.get(place);
            for (int i = 0; i < ofSource.size(); i++) {
                schedule.add(new Due((i + (double) place / bySource.size()) / ofSource.size(), ofSource.get(i)));
            }
        }
        return schedule.stream()
                .sorted(Comparator.comparingDouble(Due::share))
                .map(Due::transfer)
                .toList();
    }

    private Script pulls(int rank, List<Resharding.Transfer> transfers, boolean remote) {
        return Script.sequence(
                Script.of(op -> op.await(published, 1)), new Phases(rank, transfers.size(), (step, ops) -> {
                    Resharding.Transfer transfer = transfers.get(step);
                    Block block = transfer.block();
                    Region from = Region.of(sync.trainers(), transfer.stack(), transfer.source(), source);
                    Region to = sync.workerShard(transfer.stack(), rank);
                    ops.await(read, remote ? step + 1L - WINDOW : 0);
                    ops.overhead(costs.beforeReading(block.tensors(), transfer.bytes()));
                    reads.start(ops, from.moves(block, to), step, read);
                    boolean strided = !block.columns().equals(from.held().columns())
                            || !block.columns().equals(to.held().columns());
                    ops.overhead(
                            remote
                                    ? costs.whileReading(block.tensors()
                                            * (rowByRow && strided
                                                    ? block.rows().length()
                                                    : 1))
                                    : 0);
                }));
    }
}
