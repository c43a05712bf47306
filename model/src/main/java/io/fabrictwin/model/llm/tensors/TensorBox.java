package io.fabrictwin.model.llm.tensors;

import io.fabrictwin.model.units.Sizes;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A box of a stack's elements: the same slice of several of its tensors.
 *
 * @param layers places in the stack's list of layers
 * @param rows along dimension 0 of the whole tensor, as it is stored
 * @param columns along its dimension 1
 */
public record TensorBox(IndexRange layers, IndexRange experts, IndexRange rows, IndexRange columns) {
    public long tensors() {
        return layers.length() * experts.length();
    }

    public long elements() {
        return tensors() * rows.length() * columns.length();
    }

    public long bytes(TensorStack stack) {
        return elements() * stack.elementBytes();
    }

    public boolean overlaps(TensorBox other) {
        return layers.overlaps(other.layers)
                && experts.overlaps(other.experts)
                && rows.overlaps(other.rows)
                && columns.overlaps(other.columns);
    }

    public TensorBox intersect(TensorBox other) {
        return new TensorBox(
                layers.intersect(other.layers),
                experts.intersect(other.experts),
                rows.intersect(other.rows),
                columns.intersect(other.columns));
    }

    /** Cuts between tensors, into nearly equal boxes of at most this many. */
    public List<TensorBox> cut(long mostTensors) {
        if (tensors() <= mostTensors) {
            return List.of(this);
        }
        List<IndexRange> expertRuns = evenly(experts, mostTensors);
        return evenly(layers, Math.max(1, mostTensors / experts.length())).stream()
                .flatMap(someLayers -> expertRuns.stream().map(someExperts -> with(someLayers, someExperts)))
                .toList();
    }

    public TensorBox with(IndexRange layers, IndexRange experts) {
        return new TensorBox(layers, experts, rows, columns);
    }

    private static List<IndexRange> evenly(IndexRange whole, long longest) {
        long length = whole.length();
        long count = Sizes.ceilDiv(length, longest);
        return LongStream.range(0, count)
                .mapToObj(i -> new IndexRange(length * i / count, length * (i + 1) / count).shift(whole.from()))
                .toList();
    }
}
