package io.fabrictwin.model.llm.layout;

import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.Sharding;
import io.fabrictwin.model.llm.tensors.Split;
import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.llm.tensors.Weight;
import io.fabrictwin.model.units.Sizes;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * How a model is spread over one role's ranks. They are numbered from 0 with TP fastest, then FSDP, DP and PP, as in
 * Megatron. Expert parallelism takes no ranks of its own: it regroups those of a stage, {@code expertTp} to an expert
 * and {@code ep} such groups to a copy. FSDP cuts what TP and EP leave to a rank along its dimension 0, as {@code
 * torch.chunk} does, so the last ranks may hold nothing.
 *
 * @param redundantExperts slots after the experts' own, which hold experts 0, 1, … again, as vLLM's load balancer starts
 * @param expertMultiple what a slice of an expert's width is rounded up to
 * @param replicated the patterns of the weights that this role does not split by TP
 */
public record ParallelLayout(
        int tp,
        int fsdp,
        int dp,
        StageSplit pipeline,
        int ep,
        int expertTp,
        int redundantExperts,
        int expertMultiple,
        Set<String> replicated) {
    private static final int VOCABULARY_PADDING = 64;

    static long paddedVocabulary(long words) {
        return Sizes.ceilDiv(words, VOCABULARY_PADDING) * VOCABULARY_PADDING;
    }

    public int ranks() {
        return stageRanks() * stages();
    }

    public int stages() {
        return pipeline.stages();
    }

    /** Each stage is a run of this many consecutive ranks. */
    public int stageRanks() {
        return tp * fsdp * dp;
    }

    /** How many consecutive ranks hold all of a stage's tensors between them. */
    public int gatherWidth() {
        return fsdp > 1 ? tp * fsdp : tp / Divisors.greatestCommon(tp, ep * expertTp) * ep * expertTp;
    }

    /**
     * What a rank holds of a stack's weights, as [out, in] and before any quantization; it may have no elements. Without
     * redundant experts, two ranks' slices are equal or share no element.
     */
    public TensorBox slice(TensorStack stack, int rank) {
        Weight weight = stack.weight();
        int shards = weight.isExpert() ? expertShards() : fsdp;
        int shard = rank % (tp * fsdp) / (tp * fsdp / shards);
        boolean byExpert = shardsByExpert(weight);
        IndexRange cut = tensorParallel(weight, stack.segment(), rank);
        boolean row = weight.sharding().split() == Split.ROW;
        IndexRange out = row ? IndexRange.upTo(weight.length(0)) : cut;
        IndexRange in = row ? cut : IndexRange.upTo(weight.length(1));
        if (shards > 1 && !byExpert) {
            if (weight.transposed()) {
                in = in.share(shard, shards);
            } else {
                out = row ? out.share(shard, shards) : shareOfFused(weight, stack.segment(), rank, shard, shards);
            }
        }
        IndexRange slots = slots(weight, rank);
        // A run of slots that passes the last expert goes on at the first.
        IndexRange experts = slots.intersect(stack.whole().experts());
        if (experts.length() == 0) {
            experts = slots.shift(-weight.experts()).intersect(stack.whole().experts());
        }
        return new TensorBox(pipeline.held(stack, rank / stageRanks()), experts, out, in);
    }

    /** The experts of a rank, in the order of its local tensors. Numbers past the last expert stand for 0, 1, … */
    public IndexRange slots(Weight weight, int rank) {
        if (!weight.isExpert()) {
            return IndexRange.only(0);
        }
        long each = ((long) weight.experts() + redundantExperts) / ep;
        IndexRange slots = IndexRange.upTo(each).shift(rank / expertTp % ep * each % weight.experts());
        return shardsByExpert(weight) ? slots.share(rank % (tp * fsdp) / (ep * expertTp), expertShards()) : slots;
    }

    /** The experts at which a stack must end, so that each rank's share of it is one run. */
    public List<Integer> expertCuts(Weight weight) {
        return IntStream.range(0, redundantExperts > 0 && weight.isExpert() ? ep : 0)
                .mapToObj(group -> (int) slots(weight, group * expertTp).to() - weight.experts())
                .filter(wrapped -> wrapped > 0)
                .toList();
    }

    /** What TP leaves to a rank of one segment of the dimension that it cuts. */
    public IndexRange tensorParallel(Weight weight, int index, int rank) {
        Sharding.Segment segment = weight.sharding().segments().get(index);
        IndexRange all = segment.range();
        int ways = ways(weight);
        int way = rank % ways;
        return switch (weight.sharding().split()) {
            case REPLICATED -> all;
            case COLUMN, ROW -> {
                long multiple = weight.isExpert() ? expertMultiple : 1;
                long units = Sizes.ceilDiv(segment.units(), ways * multiple) * multiple;
                yield all.chunk(way, units * Math.max(1, segment.headSize()));
            }
            case VOCABULARY -> all.chunk(way, paddedVocabulary(all.length()) / ways);
            case KV_HEADS -> {
                long distinct = Math.min(ways, segment.units());
                yield all.chunk(way / (ways / distinct), all.length() / distinct);
            }
        };
    }

    /** Into how many slices TP cuts a weight. */
    public int ways(Weight weight) {
        return replicated.contains(weight.pattern()) ? 1 : weight.isExpert() ? expertTp : tp;
    }

    /** FSDP shards experts over the ranks that EP and TP leave. */
    private int expertShards() {
        return fsdp == 1 ? 1 : tp * fsdp / (ep * expertTp);
    }

    /** Dimension 0 of stacked experts is the expert. With EP and too few for that, torchtitan cuts dimension 1. */
    private boolean shardsByExpert(Weight weight) {
        return weight.isStacked() && expertShards() > 1 && (ep == 1 || expertShards() <= weight.experts() / ep);
    }

    /** A rank's local tensor has its slice of each segment in turn, and FSDP cuts through that. */
    private IndexRange shareOfFused(Weight weight, int segment, int rank, int shard, int shards) {
        long before = 0;
        long local = 0;
        for (int i = 0; i < weight.sharding().segments().size(); i++) {
            before = i == segment ? local : before;
            local += tensorParallel(weight, i, rank).length();
        }
        IndexRange own = tensorParallel(weight, segment, rank);
        return IndexRange.upTo(local)
                .share(shard, shards)
                .shift(own.from() - before)
                .intersect(own);
    }
}
