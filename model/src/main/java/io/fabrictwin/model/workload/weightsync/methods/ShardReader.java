package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.workload.weightsync.layouts.Resharding;
import io.fabrictwin.model.workload.weightsync.layouts.ShardTransfer;
import io.fabrictwin.model.workload.weightsync.layouts.Visit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One worker's lanes in a shard-pull. One lane spends the software's time on each reference, ahead of the reads. One
 * reads through the NICs, by the timetable, and one from each trainer in the worker's own node.
 */
final class ShardReader {
    /**
     * What all workers share.
     *
     * @param source the trainers' buffer that is read
     * @param turns the first of the flags that say a trainer is free, by {@link Visit#place}
     */
    record Common(
            Sync sync,
            Reads reads,
            ReferenceCosts costs,
            boolean rowByRow,
            int source,
            int published,
            int prepared,
            int turns,
            int copied) {}

    private final Common common;
    private final Sync sync;
    private final int rank;
    private final List<ShardTransfer> inNode;
    private final List<Visit> visits;

    ShardReader(Common common, Resharding plan, int rank) {
        this.common = common;
        this.rank = rank;
        sync = common.sync();
        inNode = plan.inNode(rank);
        visits = plan.visits(rank);
    }

    List<Lane> lanes(int job) {
        List<Lane> lanes = new ArrayList<>();
        lanes.add(Sync.lane(
                "prepare",
                job,
                Script.of(op -> op.await(common.published(), 1)),
                new Phases(rank, inNode.size() + visits.size(), this::prepare)));
        Map<Integer, List<Integer>> byTrainer = IntStream.range(0, inNode.size())
                .boxed()
                .collect(Collectors.groupingBy(index -> inNode.get(index).source(), TreeMap::new, Collectors.toList()));
        byTrainer.forEach((trainer, indices) -> lanes.add(Sync.lane(
                "pull from rank " + trainer,
                job,
                new Phases(rank, indices.size(), (step, ops) -> copy(indices.get(step), ops)),
                Phases.once(rank, ops -> ops.raise(common.copied())))));
        long[] turns = turnsAwaited();
        lanes.add(Sync.workerLane(
                "pull",
                job,
                new Phases(rank, visits.size(), (index, ops) -> visit(index, turns[index], ops)),
                Phases.once(rank, ops -> {
                    ops.await(common.copied(), byTrainer.size());
                    sync.finish(ops);
                })));
        return lanes;
    }

    /** For each visit, how often its trainer must have been handed to this worker; 0 if there is no one to wait for. */
    private long[] turnsAwaited() {
        Map<Integer, Long> handed = new HashMap<>();
        return visits.stream()
                .mapToLong(visit -> visit.queued() ? handed.merge(visit.place(), 1L, Long::sum) : 0)
                .toArray();
    }

    private void prepare(int index, Ops ops) {
        boolean remote = index >= inNode.size();
        double time = 0;
        for (ShardTransfer transfer :
                remote ? visits.get(index - inNode.size()).transfers() : List.of(inNode.get(index))) {
            time += common.costs().beforeReading(transfer.box().tensors(), transfer.bytes());
            time += remote ? common.costs().posting(reads(transfer)) : 0;
        }
        ops.overhead(time);
        ops.raise(common.prepared());
    }

    private long reads(ShardTransfer transfer) {
        TensorBox box = transfer.box();
        boolean strided = !box.columns().equals(from(transfer).held().columns())
                || !box.columns()
                        .equals(sync.workerShard(transfer.stack(), rank).held().columns());
        return box.tensors() * (common.rowByRow() && strided ? box.rows().length() : 1);
    }

    private void copy(int index, Ops ops) {
        ops.await(common.prepared(), index + 1L);
        moves(inNode.get(index)).forEach(ops::copy);
    }

    private void visit(int index, long turn, Ops ops) {
        Visit visit = visits.get(index);
        ops.await(common.prepared(), inNode.size() + index + 1L);
        ops.await(common.turns() + visit.place(), turn);
        common.reads()
                .read(
                        ops,
                        visit.transfers().stream()
                                .flatMap(transfer -> moves(transfer).stream())
                                .toList());
        visit.next().ifPresent(next -> sync.signal(ops, next.worker(), common.turns() + next.place()));
    }

    private List<Move> moves(ShardTransfer transfer) {
        return from(transfer).moves(transfer.box(), sync.workerShard(transfer.stack(), rank));
    }

    private Region from(ShardTransfer transfer) {
        return Region.of(sync.trainers(), transfer.stack(), transfer.source(), common.source());
    }
}
