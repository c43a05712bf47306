package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.workload.weightsync.layouts.Resharding;
import io.fabrictwin.model.workload.weightsync.layouts.ShardTransfer;
import io.fabrictwin.model.workload.weightsync.layouts.Visit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One initiator's lanes in a shard-pull or a push. One lane spends the software's time on each reference, ahead of the
 * transfers. One moves bytes through the NICs, by the timetable, and one for each partner that it reaches directly.
 */
final class ShardMover {
    /**
     * What all initiators share.
     *
     * @param landing the workers' buffer that is written
     * @param turns the first of the flags that say a target is free, by {@link Visit#place}
     */
    record Common(
            Sync sync,
            RdmaPaths reads,
            ReferenceCosts costs,
            boolean rowByRow,
            TrainerSource source,
            int landing,
            int prepared,
            int turns,
            int copied) {}

    private final Common common;
    private final Sync sync;
    private final int rank;
    private final String verb;
    private final List<ShardTransfer> direct;
    private final List<Visit> visits;

    ShardMover(Common common, Resharding plan, int rank) {
        this.common = common;
        this.rank = rank;
        sync = common.sync();
        verb = plan.pushes() ? "push" : "pull";
        direct = plan.direct(rank);
        visits = plan.visits(rank);
    }

    /** {@code before} comes ahead of every transfer, and {@code after} once all have completed. */
    List<Lane> lanes(int job, Consumer<PhaseOps> before, Consumer<PhaseOps> after) {
        List<Lane> lanes = new ArrayList<>();
        lanes.add(Sync.lane(
                "prepare",
                job,
                Phases.once(rank, before.andThen(ops -> ops.raise(common.prepared()))),
                new Phases(rank, direct.size() + visits.size(), this::prepare)));
        Map<Integer, List<Integer>> byPartner = IntStream.range(0, direct.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        index -> direct.get(index).partnerOf(rank), TreeMap::new, Collectors.toList()));
        byPartner.forEach((partner, indices) -> lanes.add(Sync.lane(
                verb + " with rank " + partner,
                job,
                new Phases(rank, indices.size(), (step, ops) -> copy(indices.get(step), ops)),
                Phases.once(rank, ops -> ops.raise(common.copied())))));
        long[] turns = turnsAwaited();
        lanes.add(Sync.lane(
                verb,
                job,
                new Phases(rank, visits.size(), (index, ops) -> visit(index, turns[index], ops)),
                Phases.once(rank, ops -> {
                    ops.await(common.copied(), byPartner.size());
                    ops.await(common.prepared(), 1);
                    after.accept(ops);
                })));
        return lanes;
    }

    /** For each visit, how often its target must have been handed to this rank; 0 if there is no one to wait for. */
    private long[] turnsAwaited() {
        Map<Integer, Long> handed = new HashMap<>();
        return visits.stream()
                .mapToLong(visit -> visit.queued() ? handed.merge(visit.place(), 1L, Long::sum) : 0)
                .toArray();
    }

    private void prepare(int index, PhaseOps ops) {
        boolean remote = index >= direct.size();
        double time = 0;
        for (ShardTransfer transfer :
                remote ? visits.get(index - direct.size()).transfers() : List.of(direct.get(index))) {
            time += common.costs().beforeReading(transfer.box().tensors(), transfer.bytes());
            time += remote ? common.costs().posting(reads(transfer)) : 0;
        }
        ops.overhead(time);
        ops.raise(common.prepared());
    }

    private long reads(ShardTransfer transfer) {
        TensorBox box = transfer.box();
        boolean strided = !box.columns().equals(from(transfer).held().columns())
                || !box.columns().equals(to(transfer).held().columns());
        return box.tensors() * (common.rowByRow() && strided ? box.rows().length() : 1);
    }

    private void copy(int index, PhaseOps ops) {
        ops.await(common.prepared(), index + 2L);
        moves(direct.get(index)).forEach(ops::copy);
    }

    private void visit(int index, long turn, PhaseOps ops) {
        Visit visit = visits.get(index);
        ops.await(common.prepared(), direct.size() + index + 2L);
        ops.await(common.turns() + visit.place(), turn);
        common.reads()
                .start(
                        ops,
                        visit.transfers().stream()
                                .flatMap(transfer -> moves(transfer).stream())
                                .toList(),
                        0);
        common.reads().finish(ops);
        visit.next().ifPresent(next -> sync.signal(ops, next.initiator(), common.turns() + next.place()));
    }

    private List<Move> moves(ShardTransfer transfer) {
        return from(transfer).moves(transfer.box(), to(transfer));
    }

    private StackRegion from(ShardTransfer transfer) {
        return common.source().region(transfer.stack(), transfer.source());
    }

    private StackRegion to(ShardTransfer transfer) {
        return StackRegion.of(sync.workers(), transfer.stack(), transfer.destination(), common.landing());
    }
}
