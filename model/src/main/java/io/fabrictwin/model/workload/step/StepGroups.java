package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.Communicator;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.units.Sizes;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A step's communicators, where its rank order puts them. Each is made when a call first needs it. */
final class StepGroups {
    private final Library library;
    private final StepShape shape;
    private final int stageRanks;

    /** The ranks of a stage that stay neighbours: all of them, unless PP comes before DP. */
    private final int together;

    private final Map<ParallelGroup, Communicator> made = new EnumMap<>(ParallelGroup.class);

    enum ParallelGroup {
        TP,
        CP,
        PP,
        EP,
        EXPERT_TP,
        DP,
        EXPERT_DP,
        FSDP,
        EXPERT_FSDP,
        /** The first and the last stage, which both hold a tied embedding. */
        EMBEDDING
    }

    StepGroups(Library library, StepShape shape, StepKeys.RankOrder order) {
        this.library = library;
        this.shape = shape;
        stageRanks = shape.layout().stageRanks();
        together = order == StepKeys.RankOrder.TP_CP_DP_PP ? stageRanks : stageRanks / shape.dp();
    }

    int stageOf(int rank) {
        return rank / together % shape.layout().stages();
    }

    int firstOfStage(int stage) {
        return stage * together;
    }

    /** Empty in a group of one rank, which has nothing to call. Bytes are rounded up to equal shares of whole elements. */
    Optional<Call> call(ParallelGroup group, CollectiveOp op, double bytes, Dtype dtype) {
        int size = size(group);
        if (size == 1 || bytes <= 0) {
            return Optional.empty();
        }
        long unit = (long) dtype.bytes() * (op == CollectiveOp.SEND_RECV ? 1 : size);
        return Optional.of(communicator(group).call(op, Sizes.roundUp((long) Math.ceil(bytes), unit), dtype));
    }

    Communicator communicator(ParallelGroup group) {
        return made.computeIfAbsent(group, any -> library.communicator(Types.word(group), ranks(group)));
    }

    int size(ParallelGroup group) {
        ParallelLayout layout = shape.layout();
        return switch (group) {
            case TP -> layout.tp();
            case CP -> shape.cp();
            case PP -> layout.stages();
            case EP -> layout.ep();
            case EXPERT_TP -> layout.expertTp();
            case DP -> shape.copies();
            case EXPERT_DP -> shape.expertCopies();
            case FSDP -> shape.shards();
            case EXPERT_FSDP -> shape.expertShards();
            case EMBEDDING -> Math.min(2, layout.stages());
        };
    }

    /** Between members, where ranks are numbered stage by stage. */
    private int stride(ParallelGroup group) {
        ParallelLayout layout = shape.layout();
        return switch (group) {
            case TP, EXPERT_TP -> 1;
            case CP, FSDP -> layout.tp();
            case PP -> stageRanks;
            case EP -> layout.expertTp();
            case DP -> layout.tp() * shape.shards();
            case EXPERT_DP -> shape.expertRanks() * shape.expertShards();
            case EXPERT_FSDP -> shape.expertRanks();
            case EMBEDDING -> stageRanks * (layout.stages() - 1);
        };
    }

    private RankGroups ranks(ParallelGroup group) {
        int all = shape.layout().ranks();
        int size = size(group);
        int stride = stride(group);
        int[][] listed = IntStream.range(0, group == ParallelGroup.EMBEDDING ? stageRanks : all / size)
                .map(index -> index / stride * size * stride + index % stride)
                .mapToObj(first -> IntStream.range(0, size)
                        .map(member -> placed(first + member * stride))
                        .toArray())
                .toArray(int[][]::new);
        // Strided groups let the simulator fold nodes.
        int apart = listed[0][1] - listed[0][0];
        boolean strided = listed.length * size == all
                && all % ((long) size * apart) == 0
                && Arrays.stream(listed)
                        .allMatch(members -> members[0] / apart % size == 0
                                && IntStream.range(0, size).allMatch(i -> members[i] == members[0] + i * apart));
        return strided ? RankGroups.strided(all, size, apart) : RankGroups.of(listed);
    }

    private int placed(int byStage) {
        int within = byStage % stageRanks;
        return (within / together * shape.layout().stages() + byStage / stageRanks) * together + within % together;
    }
}
