package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.llm.tensors.Weight;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A layout laid on the cluster: what each of one role's ranks holds, and where in its buffer of weights. Ranks are the
 * cluster's. A buffer holds the rank's shard of each stack in turn, packed.
 */
public final class Shards {
    /** A box, and the ranks that each hold all of it, ascending. */
    public record HeldBox(TensorBox box, List<Integer> holders) {}

    private final List<TensorStack> stacks;
    private final Map<String, List<TensorStack>> byPattern;
    private final ParallelLayout layout;
    private final int first;
    private final List<List<HeldBox>> distinct = new ArrayList<>();
    private final TensorBox[][] shards;
    private final long[][] offsets;

    Shards(List<TensorStack> stacks, ParallelLayout layout, int first) {
        this.stacks = stacks;
        byPattern = stacks.stream()
                .collect(Collectors.groupingBy(stack -> stack.weight().pattern()));
        this.layout = layout;
        this.first = first;
        shards = new TensorBox[stacks.size()][layout.ranks()];
        offsets = new long[shards.length + 1][layout.ranks()];
        stacks.forEach(this::add);
    }

    private void add(TensorStack stack) {
        int index = stack.index();
        Map<TensorBox, HeldBox> pieces = new LinkedHashMap<>();
        for (int i = 0; i < count(); i++) {
            TensorBox slice = layout.slice(stack, i);
            pieces.computeIfAbsent(stack.given(slice), box -> new HeldBox(box, new ArrayList<>()))
                    .holders()
                    .add(first + i);
            shards[index][i] = stack.needed(slice);
            offsets[index + 1][i] = offsets[index][i] + shards[index][i].bytes(stack);
        }
        distinct.add(List.copyOf(pieces.values()));
    }

    public List<TensorStack> stacks() {
        return stacks;
    }

    /** Those with the values and scales of weights of this name, in any layer. */
    List<TensorStack> stacksOf(Weight weight) {
        return byPattern.getOrDefault(weight.pattern(), List.of());
    }

    public ParallelLayout layout() {
        return layout;
    }

    public int first() {
        return first;
    }

    public int count() {
        return layout.ranks();
    }

    public IntStream ranks() {
        return IntStream.range(first, first + count());
    }

    public boolean contains(int rank) {
        return rank >= first && rank < first + count();
    }

    public TensorBox shard(TensorStack stack, int rank) {
        return shards[stack.index()][rank - first];
    }

    public long offset(TensorStack stack, int rank) {
        return offsets[stack.index()][rank - first];
    }

    /** 0 for a rank outside the role. */
    public long bytes(int rank) {
        return contains(rank) ? offsets[shards.length][rank - first] : 0;
    }

    public long totalBytes() {
        return Arrays.stream(offsets[shards.length]).reduce(0, Math::addExact);
    }

    /** How many tensors a rank holds a slice of. */
    public long tensors(int rank) {
        return tensors(rank, stack -> true);
    }

    /** The same, without scales. */
    public long weights(int rank) {
        return tensors(rank, stack -> stack.holdsValues() && stack.segment() == 0);
    }

    private long tensors(int rank, Predicate<TensorStack> which) {
        return stacks.stream()
                .filter(which)
                .map(stack -> shard(stack, rank))
                .filter(box -> box.elements() > 0)
                .mapToLong(TensorBox::tensors)
                .sum();
    }

    /** Cuts a box along the borders of what these ranks give. */
    public List<HeldBox> cover(TensorStack stack, TensorBox wanted) {
        List<HeldBox> pieces = new ArrayList<>();
        for (HeldBox piece : distinct.get(stack.index())) {
            if (piece.box().overlaps(wanted)) {
                pieces.add(new HeldBox(piece.box().intersect(wanted), piece.holders()));
            }
        }
        return pieces;
    }

    /** Where a box of a rank's shard lies in the rank's own tensor, which has its slice of each fused part in turn. */
    TensorBox local(TensorStack stack, int rank, TensorBox box) {
        TensorBox shard = shard(stack, rank);
        Weight weight = stack.weight();
        boolean alongColumns = weight.transposed() && stack.dimensions() == 2;
        long earlier = 0;
        for (int back = 1; back <= stack.segment(); back++) {
            TensorBox part = shard(stacks.get(stack.index() - back), rank);
            earlier += (alongColumns ? part.columns() : part.rows()).length();
        }
        long slot = Math.floorMod(
                box.experts().from() - layout.slots(weight, rank - first).from(), Math.max(1, weight.experts()));
        return new TensorBox(
                box.layers(),
                IndexRange.upTo(box.experts().length()).shift(slot),
                box.rows().shift((alongColumns ? 0 : earlier) - shard.rows().from()),
                box.columns()
                        .shift((alongColumns ? earlier : 0) - shard.columns().from()));
    }
}
