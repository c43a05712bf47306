package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.llm.ModelDimensions;
import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.Split;
import io.fabrictwin.model.llm.tensors.Weight;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one rank holds and computes of one part of the model: the embedding, a decoder layer or the head. Counts are after
 * TP and EP, and before FSDP.
 *
 * @param dense its parameters outside the routed experts, of which {@code replicated} are the same on every TP rank
 * @param savedWidth the elements that the backward pass needs for each token, from inside the layer's blocks
 */
record ModelBlock(
        BlockRole role,
        ModelDimensions.DecoderLayer layer,
        long dense,
        long replicated,
        long experts,
        double savedWidth) {
    enum BlockRole {
        EMBEDDING,
        LAYER,
        HEAD
    }

    private static final ModelDimensions.DecoderLayer NO_LAYER =
            new ModelDimensions.DecoderLayer(0, 0, 0, 0, 0, 0, 0, 0);

    /** The blocks of each chunk of the pipeline, in the model's order. */
    static List<List<ModelBlock>> byChunk(ModelDimensions model, ParallelLayout layout) {
        List<ModelDimensions.DecoderLayer> layers = model.layers();
        List<List<Weight>> byLayer = Stream.<List<Weight>>generate(ArrayList::new)
                .limit(layers.size())
                .toList();
        List<Weight> first = new ArrayList<>();
        List<Weight> last = new ArrayList<>();
        model.unquantized().weights().forEach((weight, where) -> {
            switch (weight.stage()) {
                case BY_LAYER -> where.forEach(layer -> byLayer.get(layer).add(weight));
                case LAST -> last.add(weight);
                case FIRST, UNSTATED -> first.add(weight);
                case FIRST_AND_LAST ->
                    (layout.stages() > 1 ? List.of(first, last) : List.of(first)).forEach(end -> end.add(weight));
            }
        });
        List<List<ModelBlock>> chunks = new ArrayList<>();
        int topK = model.topK();
        for (IndexRange range : layout.pipeline().chunks()) {
            chunks.add(IntStream.range((int) range.from(), (int) range.to())
                    .mapToObj(i -> of(BlockRole.LAYER, layers.get(i), byLayer.get(i), layout, topK))
                    .collect(Collectors.toCollection(ArrayList::new)));
        }
        chunks.get(0).add(0, of(BlockRole.EMBEDDING, NO_LAYER, first, layout, 0));
        chunks.get(chunks.size() - 1).add(of(BlockRole.HEAD, NO_LAYER, last, layout, 0));
        return chunks;
    }

    private static ModelBlock of(
            BlockRole role, ModelDimensions.DecoderLayer layer, List<Weight> weights, ParallelLayout layout, int topK) {
        long dense = 0;
        long replicated = 0;
        long experts = 0;
        double saved = 0;
        for (Weight weight : weights) {
            long length = weight.length(weight.sharding().split() == Split.ROW ? 1 : 0);
            long held = IntStream.range(0, weight.sharding().segments().size())
                    .mapToLong(
                            segment -> layout.tensorParallel(weight, segment, 0).length())
                    .sum();
            long parameters = weight.parameters() / length * held;
            if (weight.isExpert()) {
                experts += parameters / layout.ep();
            } else {
                dense += parameters;
                replicated += held == length ? parameters : 0;
            }
            // What a column-parallel layer gives is kept, and so is what a row-parallel one takes.
            if (weight.usage() == Weight.WeightUse.LINEAR) {
                saved += (double) length * (weight.isExpert() ? topK : 1) / layout.tp();
            }
        }
        return new ModelBlock(role, layer, dense, replicated, experts, saved);
    }

    /** The elements of K and V that one rank keeps for each token. */
    double cacheWidth(int tp) {
        return (double) layer.cacheWidth() / Math.max(1, Math.min(tp, layer.cacheHeads()));
    }

    /** How many of a sequence's tokens stay in its KV cache. */
    long cachedTokens(long sequence) {
        return layer.window() > 0 ? Math.min(layer.window(), sequence) : sequence;
    }
}
