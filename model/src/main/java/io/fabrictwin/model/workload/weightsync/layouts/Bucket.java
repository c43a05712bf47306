package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.llm.tensors.Weight;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Whole weights of one pipeline stage that travel together, each with its scales.
 *
 * @param ordinal its place among its stage's buckets
 */
public record Bucket(int stage, int ordinal, List<BucketEntry> entries, List<BucketPart> parts, long bytes) {
    /**
     * One kind of weight in some of the model's layers, whatever its type.
     *
     * @param localExperts which of each expert-parallel rank's experts
     */
    public record BucketEntry(Weight weight, List<Integer> layers, IndexRange localExperts, int groups) {}

    /** Whole tensors of one stack, at this offset in the bucket. */
    public record BucketPart(BoxRuns boxes, long offset) {}

    /**
     * Fills each stage's buckets, experts first and alike weights together. As in ROLL, the experts that have one place
     * on their ranks go together, and a bucket closes when the next weight would overflow it, so one that is larger than
     * the limit travels alone. The stages take turns in the result.
     */
    public static List<Bucket> fill(Shards trainers, long limit) {
        // One stack for each weight and run of layers.
        List<TensorStack> order = trainers.stacks().stream()
                .filter(stack -> stack.holdsValues()
                        && stack.segment() == 0
                        && stack.whole().experts().from() == 0)
                .sorted(Comparator.comparing(
                                (TensorStack stack) -> !stack.weight().isExpert())
                        .thenComparing(TensorStack::pattern))
                .toList();
        List<Bucket> buckets = new ArrayList<>();
        for (int stage = 0; stage < trainers.layout().stages(); stage++) {
            BucketFiller filler = new BucketFiller(trainers, stage, limit);
            order.forEach(filler::add);
            filler.close();
            buckets.addAll(filler.closed);
        }
        buckets.sort(Comparator.comparingInt(Bucket::ordinal));
        return List.copyOf(buckets);
    }

    /** How many matrices and vectors it has, counting each expert's, and not their scales. */
    public long weights() {
        return entries.stream()
                .mapToLong(entry -> entry.layers.size() * entry.localExperts.length() * entry.groups)
                .sum();
    }

    public long tensors() {
        return parts.stream()
                .map(BucketPart::boxes)
                .filter(boxes -> boxes.stack().segment() == 0)
                .mapToLong(boxes -> boxes.first().tensors() * boxes.runs())
                .sum();
    }

    /** The same weights, in the type of these shards. */
    public Bucket typedAs(Shards shards) {
        return of(stage, ordinal, entries, shards);
    }

    private static Bucket of(int stage, int ordinal, List<BucketEntry> entries, Shards shards) {
        List<BucketPart> parts = new ArrayList<>();
        long bytes = 0;
        for (BucketEntry entry : entries) {
            for (TensorStack stack : shards.stacksOf(entry.weight)) {
                long step = Math.max(1, entry.weight.experts()) / entry.groups;
                for (IndexRange places : stack.placesOf(entry.layers)) {
                    TensorBox first = stack.whole().with(places, entry.localExperts);
                    for (BoxRuns boxes : new BoxRuns(stack, first, entry.groups, step).within(stack.whole())) {
                        parts.add(new BucketPart(boxes, bytes));
                        bytes += boxes.bytes();
                    }
                }
            }
        }
        return new Bucket(stage, ordinal, List.copyOf(entries), List.copyOf(parts), bytes);
    }

    private static final class BucketFiller {
        private final Shards trainers;
        private final int stage;
        private final long limit;
        private final List<Bucket> closed = new ArrayList<>();
        private final List<BucketEntry> entries = new ArrayList<>();
        private long bytes;

        BucketFiller(Shards trainers, int stage, long limit) {
            this.trainers = trainers;
            this.stage = stage;
            this.limit = limit;
        }

        void add(TensorStack stack) {
            Weight weight = stack.weight();
            IndexRange places = trainers.layout().pipeline().sent(stack, stage);
            int groups = weight.isExpert() ? trainers.layout().ep() : 1;
            long local = Math.max(1, weight.experts()) / groups;
            BucketEntry unit = new BucketEntry(weight, stack.layers().subList(0, 1), IndexRange.only(0), groups);
            long size = of(stage, 0, List.of(unit), trainers).bytes();
            long next = places.from() * local;
            while (next < places.to() * local) {
                if (bytes + size > limit) {
                    close();
                }
                long room = Math.min(Math.max(1, (limit - bytes) / size), places.to() * local - next);
                int layer = (int) (next / local);
                long expert = next % local;
                // An entry is whole layers, or some experts of one.
                int layers = expert == 0 && room >= local ? (int) (room / local) : 1;
                IndexRange experts = new IndexRange(expert, Math.min(local, expert + room));
                entries.add(new BucketEntry(weight, stack.layers().subList(layer, layer + layers), experts, groups));
                bytes += size * layers * experts.length();
                next += layers * experts.length();
            }
        }

        void close() {
            if (!entries.isEmpty()) {
                closed.add(of(stage, closed.size(), entries, trainers));
            }
            entries.clear();
            bytes = 0;
        }
    }
}
