package io.fabrictwin.model.llm.tensors;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * The weights of a model, each with the layers that have it, ascending.
 *
 * @param source the file that they came from
 */
public record Model(String source, Map<Weight, List<Integer>> weights) {
    private static final int MAX_TENSORS = 1_000_000;
    private static final double MAX_BYTES = 64.0 * 1024 * Size.GIB;

    /** Collects weights layer by layer, within the limits. */
    public static final class Builder {
        private final String source;
        private final Map<Weight, SortedSet<Integer>> weights = new LinkedHashMap<>();
        private long tensors;
        private double bytes;

        public Builder(String source) {
            this.source = source;
        }

        /** The layer is 0 for a weight outside the layers. */
        public void add(Weight weight, int layer) {
            if (!weights.computeIfAbsent(weight, unused -> new TreeSet<>()).add(layer)) {
                throw Origin.of(source).error(weight.name(layer, 0) + " is there twice; keep one");
            }
            tensors += Math.max(1, weight.experts());
            requireFewEnough(source, tensors);
            Encoding.StoredArray values = weight.encoding().arrays().get(0);
            bytes += weight.shape().stream()
                    .mapToDouble(Long::doubleValue)
                    .reduce(
                            Math.max(1.0, weight.experts()) * values.elementBytes() / values.inBlock(),
                            (a, b) -> a * b);
            if (bytes > MAX_BYTES) {
                throw Origin.of(source).error("the model is past the limit of 64 TiB; check its dimensions");
            }
        }

        public Model build() {
            Map<Weight, List<Integer>> all = new LinkedHashMap<>();
            weights.forEach((weight, layers) -> all.put(weight, List.copyOf(layers)));
            return new Model(source, Collections.unmodifiableMap(all));
        }
    }

    public static void requireFewEnough(String source, long tensors) {
        if (tensors > MAX_TENSORS) {
            throw Origin.of(source)
                    .error("the model is past the limit of " + Numbers.grouped(MAX_TENSORS)
                            + " tensors; check its numbers of layers and experts");
        }
    }

    /** This model with each weight of each layer stored as the function says. */
    public Model encoded(BiFunction<Weight, Integer, Encoding> encoding) {
        Builder builder = new Builder(source);
        weights.forEach((weight, layers) -> layers.forEach(layer -> builder.add(
                weight.encoding().fixed() ? weight : weight.storedAs(encoding.apply(weight, layer)), layer)));
        return builder.build();
    }

    public Model without(Weight.ModelPart section) {
        Map<Weight, List<Integer>> rest = new LinkedHashMap<>(weights);
        rest.keySet().removeIf(weight -> weight.section() == section);
        return new Model(source, Collections.unmodifiableMap(rest));
    }

    public boolean has(Weight.ModelPart section) {
        return weights.keySet().stream().anyMatch(weight -> weight.section() == section);
    }

    /** Those that a pipeline deals out: not a vision tower's, nor MTP's. */
    public int layers() {
        return weights.entrySet().stream()
                .filter(entry -> entry.getKey().stage() == StageRule.BY_LAYER)
                .mapToInt(entry -> Collections.max(entry.getValue()) + 1)
                .max()
                .orElse(1);
    }

    public long parameters() {
        return sum(Weight::parameters);
    }

    /** As they are stored, scales included. */
    public long tensors() {
        return sum(weight -> (weight.isStacked() ? 1L : Math.max(1, weight.experts()))
                * weight.encoding().arrays().size());
    }

    public long bytes() {
        return stacks(List.of(), weight -> List.of()).stream()
                .mapToLong(stack -> stack.whole().bytes(stack))
                .sum();
    }

    /** The types in which it is stored, such as "bf16 and block FP8". */
    public String types() {
        return weights.keySet().stream()
                .map(Weight::encoding)
                .filter(encoding -> !encoding.fixed())
                .map(Encoding::name)
                .distinct()
                .collect(Collectors.joining(" and "));
    }

    /** The stored tensors, in stacks that reach across none of these layers' or experts' starts. */
    public List<TensorStack> stacks(List<Integer> layerCuts, Function<Weight, List<Integer>> expertCuts) {
        List<TensorStack> stacks = new ArrayList<>();
        weights.forEach((weight, all) -> {
            for (IndexRange run :
                    runs(weight.stage() == StageRule.BY_LAYER ? layerCuts : List.of(), Integer.MAX_VALUE)) {
                List<Integer> layers = all.stream()
                        .filter(layer -> run.overlaps(IndexRange.only(layer)))
                        .toList();
                if (!layers.isEmpty()) {
                    runs(expertCuts.apply(weight), Math.max(1, weight.experts()))
                            .forEach(experts -> addStacks(stacks, weight, layers, experts));
                }
            }
        });
        return List.copyOf(stacks);
    }

    private static void addStacks(List<TensorStack> stacks, Weight weight, List<Integer> layers, IndexRange experts) {
        for (Encoding.StoredArray array : weight.encoding().arrays()) {
            for (int segment = 0; segment < weight.sharding().segments().size(); segment++) {
                stacks.add(new TensorStack(stacks.size(), weight, array, segment, layers, experts));
            }
        }
    }

    private static List<IndexRange> runs(List<Integer> cuts, int end) {
        SortedSet<Integer> ends = new TreeSet<>(cuts);
        ends.add(end);
        List<IndexRange> runs = new ArrayList<>();
        int from = 0;
        for (int to : ends.tailSet(1)) {
            runs.add(new IndexRange(from, to));
            from = to;
        }
        return runs;
    }

    private long sum(ToLongFunction<Weight> eachLayer) {
        return weights.entrySet().stream()
                .mapToLong(entry ->
                        eachLayer.applyAsLong(entry.getKey()) * entry.getValue().size())
                .sum();
    }
}
