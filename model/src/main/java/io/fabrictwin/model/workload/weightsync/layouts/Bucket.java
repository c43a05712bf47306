package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Whole tensors of one pipeline stage that travel together.
 *
 * @param ordinal its place among its stage's buckets
 */
public record Bucket(int stage, int ordinal, List<Part> parts, long bytes) {
    /** Whole tensors of one stack, at this offset in the bucket. */
    public record Part(TensorStack stack, TensorBox box, long offset) {}

    /**
     * Fills each stage's buckets, experts first and alike tensors together. A bucket closes when the next tensor would
     * overflow it, so one that is larger than the limit travels alone. The stages take turns in the result.
     */
    public static List<Bucket> fill(List<TensorStack> stacks, ParallelLayout trainers, long limit) {
        List<TensorStack> order = stacks.stream()
                .sorted(Comparator.comparing(
                                (TensorStack stack) -> !stack.weight().isExpert())
                        .thenComparing(TensorStack::pattern))
                .toList();
        List<Bucket> buckets = new ArrayList<>();
        for (int stage = 0; stage < trainers.stages(); stage++) {
            Filler filler = new Filler(stage, limit);
            for (TensorStack stack : order) {
                filler.add(stack, trainers.pipeline().sent(stack, stage));
            }
            filler.close();
            buckets.addAll(filler.closed);
        }
        buckets.sort(Comparator.comparingInt(Bucket::ordinal));
        return List.copyOf(buckets);
    }

    public long tensors() {
        return parts.stream().mapToLong(part -> part.box().tensors()).sum();
    }

    private static final class Filler {
        private final int stage;
        private final long limit;
        private final List<Bucket> closed = new ArrayList<>();
        private final List<Part> parts = new ArrayList<>();
        private long bytes;

        Filler(int stage, long limit) {
            this.stage = stage;
            this.limit = limit;
        }

        void add(TensorStack stack, IndexRange layers) {
            TensorBox whole = stack.whole();
            if (whole.elements() == 0) {
                return;
            }
            long experts = whole.experts().length();
            long size = whole.bytes(stack) / whole.tensors();
            long next = layers.from() * experts;
            while (next < layers.to() * experts) {
                if (bytes + size > limit) {
                    close();
                }
                long room = Math.min(Math.max(1, (limit - bytes) / size), layers.to() * experts - next);
                long layer = next / experts;
                long expert = next % experts;
                // A part is a box: whole layers, or some experts of one.
                TensorBox box = expert == 0 && room >= experts
                        ? whole.with(new IndexRange(layer, layer + room / experts), whole.experts())
                        : whole.with(
                                IndexRange.only(layer),
                                new IndexRange(expert, Math.min(experts, expert + room))
                                        .shift(whole.experts().from()));
                parts.add(new Part(stack, box, bytes));
                bytes += box.bytes(stack);
                next += box.tensors();
            }
        }

        void close() {
            if (!parts.isEmpty()) {
                closed.add(new Bucket(stage, closed.size(), List.copyOf(parts), bytes));
            }
            parts.clear();
            bytes = 0;
        }
    }
}
