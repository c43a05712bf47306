package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.llm.ModelDimensions;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.units.Time;

/**
 * How long a rank's kernels take for one micro-batch's forward pass: its operations at the stated efficiency, or its
 * bytes at the memory's rate if that is longer. Times are picoseconds.
 *
 * @param flops what kernels reach, a second
 * @param weightBytes for each parameter
 */
record ComputeTimes(
        StepShape shape,
        long hidden,
        long vocabulary,
        int experts,
        int topK,
        double flops,
        double memoryRate,
        double weightBytes) {
    static final int ACTIVATION_BYTES = 2;

    /** Adam reads a gradient, and reads and writes a master weight and two moments. It then writes the bf16 weight. */
    private static final int OPTIMIZER_BYTES = 4 + 2 * 12 + 2;

    static ComputeTimes from(Settings settings, Cluster cluster, StepShape shape, ModelDimensions model) {
        Model held = shape.trains() ? model.unquantized() : model.stored();
        return new ComputeTimes(
                shape,
                model.hiddenSize(),
                model.vocabulary(),
                model.experts(),
                model.topK(),
                settings.get(StepKeys.FLOPS) * StepKeys.efficiency(settings),
                cluster.gpu().memoryRate(),
                (double) held.bytes() / held.parameters());
    }

    /** The matrices outside the routed experts. An embedding is only looked up. */
    double dense(ModelBlock block) {
        double tp = shape.layout().tp();
        double activations =
                2.0 * ACTIVATION_BYTES * shape.tokens() * (block.savedWidth() + (double) hidden / shape.sequenceWays());
        return switch (block.role()) {
            case EMBEDDING -> time(0, activations);
            case LAYER ->
                time(
                        2.0 * shape.tokens() * block.layer().denseParameters() / tp,
                        block.dense() * weightBytes + activations);
            case HEAD ->
                time(
                        2.0 * scoredTokens() * hidden * vocabulary / tp,
                        (double) ACTIVATION_BYTES * hidden * vocabulary / tp);
        };
    }

    /** Inference needs the next token of each sequence alone. */
    long scoredTokens() {
        return shape.trains() ? shape.tokens() : shape.microBatch();
    }

    double attention(ModelBlock block) {
        int tp = shape.layout().tp();
        double cache =
                block.cacheWidth(tp) * ACTIVATION_BYTES * shape.microBatch() * block.cachedTokens(shape.sequence());
        return time(shape.tokens() * block.layer().attentionFlops(shape.keys()) / tp, cache);
    }

    /** Routing is even. With few tokens, an expert that gets none is not read. */
    double routedExperts(ModelBlock block) {
        ModelDimensions.DecoderLayer layer = block.layer();
        double tokens = (double) shape.tokens() / shape.layout().tp();
        double read = experts == 0 ? 0 : 1 - Math.pow(1 - (double) topK / experts, tokens * shape.expertRanks());
        return time(
                2 * tokens * (layer.activeParameters() - layer.denseParameters()),
                read * block.experts() * weightBytes);
    }

    double forward(ModelBlock block) {
        return dense(block) + attention(block) + routedExperts(block);
    }

    double optimizer(double parameters) {
        return time(0, parameters * OPTIMIZER_BYTES);
    }

    private double time(double operations, double bytes) {
        return Math.max(operations / flops, bytes / memoryRate) * Time.SECOND;
    }
}
