package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.Sharding;
import io.fabrictwin.model.llm.tensors.Split;
import io.fabrictwin.model.llm.tensors.Weight;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Applies transfers.csv to arrays, as a trainer would. Each element holds its place in the whole tensor. What a rank
 * holds is worked out here a second time, index by index.
 */
final class ArrayReplay {
    @FunctionalInterface
    interface TensorVisitor {
        void visit(String name, Weight weight, Encoding.StoredArray array, int layer, int expert);
    }

    /** A local tensor, always of three dimensions: the experts of a stacked one, rows and columns. */
    private record LocalTensor(long[][][] elements, boolean stacked) {}

    private ArrayReplay() {}

    static void forEachTensor(Model model, TensorVisitor visitor) {
        model.weights().forEach((weight, layers) -> {
            for (int layer : layers) {
                for (int expert = 0; expert < (weight.isStacked() ? 1 : Math.max(1, weight.experts())); expert++) {
                    for (Encoding.StoredArray array : weight.encoding().arrays()) {
                        visitor.visit(
                                Encoding.nameBeside(weight.name(layer, expert), array.suffix()),
                                weight,
                                array,
                                layer,
                                expert);
                    }
                }
            }
        });
    }

    /** Up to the weight's second dimension. */
    static List<Long> storedShape(Weight weight, Encoding.StoredArray array) {
        long out = Sizes.ceilDiv(weight.length(0), array.outBlock());
        long in = Sizes.ceilDiv(weight.length(1), array.inBlock());
        return List.of((long) weight.experts(), weight.transposed() ? in : out, weight.transposed() ? out : in)
                .subList(
                        weight.isStacked() ? 0 : 1,
                        1 + Math.min(array.dimensions(), weight.shape().size()));
    }

    static void assertRebuilds(SyncStudy study) {
        Roles roles = study.roles();
        List<Map<String, LocalTensor>> trainers =
                tensors(roles.model(), roles.trainers().layout());
        List<Map<String, LocalTensor>> expected =
                tensors(roles.model(), roles.workers().layout());
        List<Map<String, LocalTensor>> workers =
                tensors(roles.model(), roles.workers().layout());
        workers.forEach(worker -> worker.values().stream()
                .flatMap(tensor -> Arrays.stream(tensor.elements).flatMap(Arrays::stream))
                .forEach(row -> Arrays.fill(row, 0)));
        for (Map<String, String> row : study.transfers()) {
            LocalTensor source =
                    trainers.get(Integer.parseInt(row.get("source_rank"))).get(row.get("tensor"));
            LocalTensor target =
                    workers.get(Integer.parseInt(row.get("inference_rank"))).get(row.get("tensor"));
            int[] from = bounds(row.get("source_slice"), source.stacked);
            int[] to = bounds(row.get("destination_slice"), target.stacked);
            for (int e = 0; e < from[1] - from[0]; e++) {
                for (int i = 0; i < from[3] - from[2]; i++) {
                    for (int j = 0; j < from[5] - from[4]; j++) {
                        // Adding shows an element that arrives twice.
                        target.elements[to[0] + e][to[2] + i][to[4] + j] +=
                                source.elements[from[0] + e][from[2] + i][from[4] + j];
                    }
                }
            }
        }
        for (int worker = 0; worker < workers.size(); worker++) {
            Map<String, LocalTensor> rebuilt = workers.get(worker);
            assertThat(expected.get(worker).entrySet())
                    .as("the tensors of worker %d", worker)
                    .isNotEmpty()
                    .allMatch(entry ->
                            Arrays.deepEquals(entry.getValue().elements, rebuilt.get(entry.getKey()).elements));
        }
    }

    private static int[] bounds(String slice, boolean stacked) {
        int[] bounds = {0, 1, 0, 1, 0, 1};
        int next = stacked ? 0 : 2;
        for (String number : slice.split("\\D+", -1)) {
            if (!number.isEmpty()) {
                bounds[next++] = Integer.parseInt(number);
            }
        }
        return bounds;
    }

    private static List<Map<String, LocalTensor>> tensors(Model model, ParallelLayout layout) {
        return IntStream.range(0, layout.ranks())
                .mapToObj(rank -> {
                    Map<String, LocalTensor> held = new HashMap<>();
                    forEachTensor(model, (name, weight, array, layer, expert) -> {
                        List<Long> experts = experts(layout, weight, rank);
                        if (isOnStage(layout, weight, layer, rank / layout.stageRanks())
                                && (weight.isStacked() || experts.contains((long) expert))) {
                            held.put(
                                    name,
                                    local(layout, weight, array, rank, weight.isStacked() ? experts : List.of(0L)));
                        }
                    });
                    return held;
                })
                .toList();
    }

    private static boolean isOnStage(ParallelLayout layout, Weight weight, int layer, int stage) {
        return switch (weight.stage()) {
            case FIRST, UNSTATED -> stage == 0;
            case LAST -> stage == layout.stages() - 1;
            case FIRST_AND_LAST -> stage == 0 || stage == layout.stages() - 1;
            case BY_LAYER ->
                IntStream.range(0, layout.pipeline().chunks().size())
                        .anyMatch(chunk -> chunk % layout.stages() == stage
                                && layout.pipeline().chunks().get(chunk).overlaps(IndexRange.only(layer)));
        };
    }

    private static List<Long> experts(ParallelLayout layout, Weight weight, int rank) {
        return !weight.isExpert()
                ? List.of(0L)
                : chunk(
                                upTo(weight.experts() + layout.redundantExperts()),
                                rank / layout.expertTp() % layout.ep(),
                                layout.ep())
                        .stream()
                        .map(slot -> slot % weight.experts())
                        .toList();
    }

    private static LocalTensor local(
            ParallelLayout layout, Weight weight, Encoding.StoredArray array, int rank, List<Long> experts) {
        List<List<Long>> indices = new ArrayList<>(List.of(experts, upTo(weight.length(0)), upTo(weight.length(1))));
        indices.set(weight.sharding().split() == Split.ROW ? 2 : 1, tensorParallel(layout, weight, rank));
        if (layout.fsdp() > 1) {
            int together = weight.isExpert() ? layout.ep() * layout.expertTp() : layout.tp();
            int group = layout.tp() * layout.fsdp();
            boolean byExpert = weight.isStacked() && (layout.ep() == 1 || group / together <= experts.size());
            int axis = byExpert ? 0 : weight.transposed() ? 2 : 1;
            indices.set(axis, chunk(indices.get(axis), rank % group / together, group / together));
        }
        List<Long> out = indices.get(1).stream()
                .map(i -> i / array.outBlock())
                .distinct()
                .toList();
        List<Long> in =
                indices.get(2).stream().map(i -> i / array.inBlock()).distinct().toList();
        List<Long> rows = weight.transposed() ? in : out;
        List<Long> columns = weight.transposed() ? out : in;
        return new LocalTensor(
                indices.get(0).stream()
                        .map(e -> rows.stream()
                                .map(i -> columns.stream()
                                        .mapToLong(j -> 1 + (e << 40) + (i << 20) + j)
                                        .toArray())
                                .toArray(long[][]::new))
                        .toArray(long[][][]::new),
                weight.isStacked());
    }

    private static List<Long> tensorParallel(ParallelLayout layout, Weight weight, int rank) {
        int ways = weight.isExpert() ? layout.expertTp() : layout.tp();
        int way = rank % ways;
        List<Long> held = new ArrayList<>();
        for (Sharding.Segment segment : weight.sharding().segments()) {
            long length = segment.range().length();
            long head = Math.max(1, segment.headSize());
            long heads = length / head;
            long multiple = weight.isExpert() ? layout.expertMultiple() : 1;
            for (long i = 0; i < length; i++) {
                boolean mine =
                        switch (weight.sharding().split()) {
                            case REPLICATED -> true;
                            case VOCABULARY -> i / ((length + 63) / 64 * 64 / ways) == way;
                            case KV_HEADS -> heads < ways ? i / head == way * heads / ways : i * ways / length == way;
                            case COLUMN, ROW -> i / head / ((heads / ways + multiple - 1) / multiple * multiple) == way;
                        };
                if (mine) {
                    held.add(segment.range().from() + i);
                }
            }
        }
        return held;
    }

    private static List<Long> upTo(long length) {
        return LongStream.range(0, length).boxed().toList();
    }

    private static List<Long> chunk(List<Long> all, int index, int count) {
        int each = (all.size() + count - 1) / count;
        return all.subList(Math.min(all.size(), index * each), Math.min(all.size(), (index + 1) * each));
    }
}
