package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Settings;
import java.util.List;

/**
 * An estimate of what one rank of a stage holds at its peak, in bytes. It assumes attention that keeps no score matrix, and
 * leaves out fragmentation, kernels' workspaces and the CUDA context.
 *
 * @param updated the parameters whose optimizer state the rank has
 */
record StageMemory(double weights, double gradients, double updated, double activations, double cache) {
    /** Adam in mixed precision: an fp32 master weight and two fp32 moments. */
    private static final int OPTIMIZER_BYTES = 12;

    /** In bf16, and again in fp32 for the loss. */
    private static final int LOGIT_BYTES = 6;

    static StageMemory of(
            Settings settings,
            ComputeTimes times,
            List<List<ModelBlock>> chunks,
            List<PipelineSchedule.Pass> passes,
            boolean recomputes) {
        StepShape shape = times.shape();
        List<ModelBlock> blocks = passes.stream()
                .map(PipelineSchedule.Pass::chunk)
                .distinct()
                .flatMap(chunk -> chunks.get(chunk).stream())
                .toList();
        double dense = blocks.stream().mapToDouble(ModelBlock::dense).sum() / shape.shards();
        double experts = blocks.stream().mapToDouble(ModelBlock::experts).sum() / shape.expertShards();
        double working =
                blocks.stream().mapToDouble(block -> saved(times, block)).max().orElse(0);
        if (!shape.trains()) {
            double sequences = (double) shape.microBatch() * shape.microBatches() / shape.cp();
            double cache = blocks.stream()
                    .mapToDouble(block -> block.cacheWidth(shape.layout().tp()) * block.cachedTokens(shape.sequence()))
                    .sum();
            return new StageMemory(
                    (dense + experts) * times.weightBytes(),
                    0,
                    0,
                    working,
                    cache * sequences * ComputeTimes.ACTIVATION_BYTES);
        }
        double[] kept = chunks.stream()
                .mapToDouble(chunk -> chunk.stream()
                        .mapToDouble(block -> recomputes && block.role() == ModelBlock.BlockRole.LAYER
                                ? input(times)
                                : saved(times, block))
                        .sum())
                .toArray();
        double held = 0;
        double peak = 0;
        for (PipelineSchedule.Pass pass : passes) {
            held += pass.forward() ? kept[pass.chunk()] : -kept[pass.chunk()];
            peak = Math.max(peak, held);
        }
        int gradientBytes = settings.get(StepKeys.GRADIENT_TYPE).bytes();
        double activations = peak + (recomputes ? working : 0);
        if (shape.shards() == 1) {
            double updated = shape.copies() > 1 && settings.get(StepKeys.DISTRIBUTED_OPTIMIZER)
                    ? dense / shape.copies() + experts / shape.expertCopies()
                    : dense + experts;
            return new StageMemory(2 * (dense + experts), gradientBytes * (dense + experts), updated, activations, 0);
        }
        // FSDP keeps no bf16 shard, but holds the root and two layers whole, and the gradients of one of those.
        double root = blocks.stream()
                .filter(block -> block.role() != ModelBlock.BlockRole.LAYER)
                .mapToDouble(ModelBlock::dense)
                .sum();
        double layer = blocks.stream()
                .filter(block -> block.role() == ModelBlock.BlockRole.LAYER)
                .mapToDouble(block -> (double) (block.dense() + block.experts()))
                .max()
                .orElse(0);
        return new StageMemory(
                2 * (root + 2 * layer),
                gradientBytes * (dense + experts + Math.max(root, layer)),
                dense + experts,
                activations,
                0);
    }

    /** Of one block, for one micro-batch. */
    private static double input(ComputeTimes times) {
        StepShape shape = times.shape();
        return (double) ComputeTimes.ACTIVATION_BYTES * shape.tokens() * times.hidden() / shape.sequenceWays();
    }

    /** Each of a layer's blocks keeps what goes into its norm and what comes out. Experts keep their tokens, both ways. */
    private static double saved(ComputeTimes times, ModelBlock block) {
        StepShape shape = times.shape();
        double tp = shape.layout().tp();
        double routed = block.layer().hasExperts() ? 2.0 * times.topK() * times.hidden() / tp : 0;
        return block.role() == ModelBlock.BlockRole.HEAD
                ? input(times) + (double) LOGIT_BYTES * times.scoredTokens() * times.vocabulary() / tp
                : 2 * block.layer().blocks() * input(times)
                        + (block.savedWidth() + routed) * ComputeTimes.ACTIVATION_BYTES * shape.tokens();
    }

    double optimizer() {
        return updated * OPTIMIZER_BYTES;
    }

    double total() {
        return weights + gradients + optimizer() + activations + cache;
    }

    double of(RankStreams.StreamRole role) {
        return switch (role) {
            case COMPUTE -> activations;
            case GATHER -> weights;
            case REDUCE -> gradients;
            case BESIDE, PIPELINE -> 0;
        };
    }
}
