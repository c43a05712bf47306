package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.GpuEvent;
import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.workload.moe.MoeKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The compute and the TP, CP and EP calls of one micro-batch in one block of the model, as Megatron makes them. A backward
 * pass computes twice what the forward pass does.
 */
final class BlockPasses {
    private final StepShape shape;
    private final ComputeTimes times;
    private final StageCalls calls;
    private final ServingKernels kernels;
    private final ModelBlock block;

    /** The activations of one micro-batch between blocks, over all of a TP group. */
    private final double activations;

    private final List<Consumer<RankStreams>> forward = new ArrayList<>();
    private final List<Consumer<RankStreams>> backward = new ArrayList<>();

    BlockPasses(ComputeTimes times, StageCalls calls, ServingKernels kernels, ModelBlock block, boolean recomputes) {
        this.kernels = kernels;
        shape = times.shape();
        this.times = times;
        this.calls = calls;
        this.block = block;
        activations = (double) ComputeTimes.ACTIVATION_BYTES * shape.tokens() * times.hidden();
        addPass(forward, true);
        if (shape.trains()) {
            if (recomputes && block.role() == ModelBlock.BlockRole.LAYER) {
                backward.addAll(forward);
            }
            addPass(backward, false);
        }
    }

    void issue(RankStreams streams, boolean isForward) {
        (isForward ? forward : backward).forEach(action -> action.accept(streams));
    }

    private void addPass(List<Consumer<RankStreams>> pass, boolean isForward) {
        switch (block.role()) {
            case EMBEDDING -> embedding(pass, isForward);
            case LAYER -> layer(pass, isForward);
            case HEAD -> head(pass, isForward);
        }
    }

    private void embedding(List<Consumer<RankStreams>> pass, boolean isForward) {
        if (!isForward) {
            gatherSequence(pass);
        }
        compute(pass, times.dense(block));
        if (isForward) {
            blocking(pass, StepGroups.ParallelGroup.TP, sum(), activations);
        }
    }

    private void head(List<Consumer<RankStreams>> pass, boolean isForward) {
        if (!isForward) {
            columnBackward(pass, times.dense(block));
            return;
        }
        gatherSequence(pass);
        compute(pass, times.dense(block));
        if (shape.trains()) {
            // The loss over a split vocabulary: the largest logit, the target's, and the sum of exponentials.
            for (int i = 0; i < 3; i++) {
                blocking(
                        pass,
                        StepGroups.ParallelGroup.TP,
                        CollectiveOp.ALL_REDUCE,
                        (double) Float.BYTES * shape.tokens());
            }
        } else {
            double logits = (double) ComputeTimes.ACTIVATION_BYTES * times.scoredTokens() * times.vocabulary();
            blocking(pass, StepGroups.ParallelGroup.TP, CollectiveOp.ALL_GATHER, logits);
        }
    }

    /** Attention is a layer's first block, and the experts its last. The dense matrices' time is spread over the others. */
    private void layer(List<Consumer<RankStreams>> pass, boolean isForward) {
        int count = Math.max(1, block.layer().blocks());
        boolean routed = block.layer().hasExperts();
        double dense = times.dense(block) / Math.max(1, routed ? count - 1 : count);
        for (int i = 0; i < count; i++) {
            int index = isForward ? i : count - 1 - i;
            if (!routed || index < count - 1) {
                tensorParallel(
                        pass, isForward, dense, index == 0 && block.layer().scoreWidth() > 0);
                continue;
            }
            double experts = times.routedExperts(block) + (count == 1 ? dense : 0);
            if (shape.layout().ep() == 1
                    && shape.layout().expertTp() == shape.layout().tp()) {
                tensorParallel(pass, isForward, experts, false);
            } else {
                expertParallel(pass, isForward, experts);
            }
        }
    }

    /** A column-parallel layer and then a row-parallel one, each taken as half of the block's matrices. */
    private void tensorParallel(List<Consumer<RankStreams>> pass, boolean isForward, double time, boolean attends) {
        gatherSequence(pass);
        compute(pass, time);
        if (attends) {
            attention(pass, isForward ? 1 : 2);
        }
        if (isForward) {
            blocking(pass, StepGroups.ParallelGroup.TP, sum(), activations);
        } else {
            columnBackward(pass, time / 2);
        }
    }

    /** The input is gathered again behind its gradient's kernel, and that gradient is summed behind the weight's. */
    private void columnBackward(List<Consumer<RankStreams>> pass, double time) {
        hidden(
                pass,
                StepGroups.ParallelGroup.TP,
                CollectiveOp.ALL_GATHER,
                shape.sequenceParallel() ? activations : 0,
                time);
        hidden(pass, StepGroups.ParallelGroup.TP, sum(), activations, time);
    }

    /** Under CP, K and V go round a ring while each part is attended to. Backward, their gradients go with them. */
    private void attention(List<Consumer<RankStreams>> pass, int factor) {
        double part = factor * times.attention(block) / shape.cp();
        double bytes = factor * block.cacheWidth(shape.layout().tp()) * ComputeTimes.ACTIVATION_BYTES * shape.tokens();
        for (int step = 1; step < shape.cp(); step++) {
            hidden(pass, StepGroups.ParallelGroup.CP, CollectiveOp.SEND_RECV, bytes, part);
        }
        compute(pass, part);
    }

    /** Each TP rank routes its own share of the tokens, and a token goes once for each of its experts. */
    private void expertParallel(List<Consumer<RankStreams>> pass, boolean isForward, double time) {
        ParallelLayout layout = shape.layout();
        double tokens = activations * times.topK() / layout.tp();
        double probabilities = (double) Float.BYTES * shape.tokens() * times.topK() / layout.tp();
        if (kernels.exchangesTokens()) {
            // Tokens go out in FP8, and come back in bf16.
            exchange(pass, MoeKeys.MoeOp.DISPATCH, tokens / 2, Dtype.FP8);
            compute(pass, time);
            exchange(pass, MoeKeys.MoeOp.COMBINE, tokens, Dtype.BF16);
            blocking(pass, StepGroups.ParallelGroup.TP, CollectiveOp.ALL_GATHER, activations);
            return;
        }
        if (isForward) {
            blocking(
                    pass,
                    StepGroups.ParallelGroup.EP,
                    CollectiveOp.ALL_GATHER,
                    (double) Long.BYTES * times.experts() * layout.ep());
        }
        blocking(pass, StepGroups.ParallelGroup.EP, CollectiveOp.ALL_TO_ALL, tokens);
        blocking(pass, StepGroups.ParallelGroup.EP, CollectiveOp.ALL_TO_ALL, probabilities);
        blocking(pass, StepGroups.ParallelGroup.EXPERT_TP, CollectiveOp.ALL_GATHER, tokens * layout.expertTp());
        compute(pass, isForward ? time : 2 * time);
        blocking(pass, StepGroups.ParallelGroup.EXPERT_TP, CollectiveOp.REDUCE_SCATTER, tokens * layout.expertTp());
        blocking(pass, StepGroups.ParallelGroup.EP, CollectiveOp.ALL_TO_ALL, tokens);
        blocking(
                pass, StepGroups.ParallelGroup.TP, CollectiveOp.ALL_GATHER, shape.sequenceParallel() ? 0 : activations);
    }

    private void exchange(List<Consumer<RankStreams>> pass, MoeKeys.MoeOp op, double bytes, Dtype dtype) {
        for (Call call : calls.declare(
                RankStreams.StreamRole.COMPUTE, StepGroups.ParallelGroup.EP, CollectiveOp.ALL_TO_ALL, bytes, dtype)) {
            kernels.useMoeProtocol(call, op);
            pass.add(streams -> streams.blocking(call));
        }
    }

    private CollectiveOp sum() {
        return shape.sequenceParallel() ? CollectiveOp.REDUCE_SCATTER : CollectiveOp.ALL_REDUCE;
    }

    private void gatherSequence(List<Consumer<RankStreams>> pass) {
        blocking(
                pass, StepGroups.ParallelGroup.TP, CollectiveOp.ALL_GATHER, shape.sequenceParallel() ? activations : 0);
    }

    private static void compute(List<Consumer<RankStreams>> pass, double time) {
        pass.add(streams -> streams.compute(time));
    }

    private void blocking(
            List<Consumer<RankStreams>> pass, StepGroups.ParallelGroup group, CollectiveOp op, double bytes) {
        for (Call call : calls.declare(RankStreams.StreamRole.COMPUTE, group, op, bytes, Dtype.BF16)) {
            if (group == StepGroups.ParallelGroup.TP && op == CollectiveOp.ALL_REDUCE) {
                kernels.offerCustomAllReduce(call);
            }
            pass.add(streams -> streams.blocking(call));
        }
    }

    /** A call beside so much compute. What follows waits for both. */
    private void hidden(
            List<Consumer<RankStreams>> pass,
            StepGroups.ParallelGroup group,
            CollectiveOp op,
            double bytes,
            double time) {
        List<Call> call = calls.declare(RankStreams.StreamRole.BESIDE, group, op, bytes, Dtype.BF16);
        if (call.isEmpty()) {
            compute(pass, time);
            return;
        }
        pass.add(streams -> {
            GpuEvent done = streams.start(RankStreams.StreamRole.BESIDE, call);
            streams.compute(time);
            streams.await(done);
        });
    }
}
