package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.workload.weightsync.tensors.Form;
import io.fabrictwin.model.workload.weightsync.tensors.Split;
import io.fabrictwin.model.workload.weightsync.tensors.Stage;
import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;

/**
 * Tensor, data and pipeline parallelism, with ranks numbered in that order as in Megatron. Expert parallelism takes no
 * ranks of its own: it regroups those of a stage, {@code expertTp} to an expert and {@code ep} such groups to a copy.
 *
 * @param layers of the model
 */
record ParallelLayout(int tp, int dp, int pp, int ep, int expertTp, int layers) implements Layout {
    private static final int VOCABULARY_PADDING = 64;

    static long paddedVocabulary(Form form) {
        return (form.rows() + VOCABULARY_PADDING - 1) / VOCABULARY_PADDING * VOCABULARY_PADDING;
    }

    @Override
    public int ranks() {
        return tp * dp * pp;
    }

    @Override
    public int stages() {
        return pp;
    }

    @Override
    public int gatherWidth() {
        return tp / Divisors.greatestCommon(tp, ep * expertTp) * ep * expertTp;
    }

    @Override
    public Block shard(TensorStack stack, int rank) {
        Form form = stack.form();
        int stage = rank / (tp * dp);
        boolean secondCopy = stack.stage() == Stage.FIRST_AND_LAST && stage == pp - 1;
        int ways = stack.isExpert() ? expertTp : tp;
        return new Block(
                layersSentBy(stack, secondCopy ? 0 : stage),
                stack.isExpert() ? Interval.chunk(rank / expertTp % ep, stack.experts() / ep) : Interval.only(0),
                rows(form, stack.isExpert(), rank),
                form.split() == Split.ROW
                        ? Interval.chunk(rank % ways, form.columns() / ways)
                        : Interval.upTo(form.columns()));
    }

    @Override
    public Interval rows(Form form, boolean expert, int rank) {
        int ways = expert ? expertTp : tp;
        int way = rank % ways;
        return switch (form.split()) {
            case ROW, REPLICATED -> Interval.upTo(form.rows());
            case COLUMN -> Interval.chunk(way, form.rows() / ways);
            case VOCABULARY ->
                Interval.chunk(way, paddedVocabulary(form) / ways).intersect(Interval.upTo(form.rows()));
            case KV_HEADS -> {
                long distinct = Math.min(ways, form.rows() / form.headSize());
                yield Interval.chunk(way / (ways / distinct), form.rows() / distinct);
            }
        };
    }

    @Override
    public Interval layersSentBy(TensorStack stack, int stage) {
        if (stack.stage() == Stage.BY_LAYER) {
            return new Interval(stack.layersBefore(firstLayer(stage)), stack.layersBefore(firstLayer(stage + 1)));
        }
        return stage == (stack.stage() == Stage.LAST ? pp - 1 : 0) ? Interval.only(0) : Interval.EMPTY;
    }

    /** Leftover layers go one each to the stages from the second-last backwards, as in vLLM. */
    private int firstLayer(int stage) {
        int leftover = layers % pp;
        return stage * (layers / pp) + Math.max(0, Math.min(leftover, stage - (pp - 1 - leftover)));
    }
}
