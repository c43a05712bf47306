package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * A box of a stack's elements: the same slice of several of its tensors.
 *
 * @param layers places in the stack's list of layers
 */
public record Block(Interval layers, Interval experts, Interval rows, Interval columns) {
    public static Block whole(TensorStack stack) {
        return new Block(
                Interval.upTo(stack.layers().size()),
                Interval.upTo(stack.experts()),
                Interval.upTo(stack.form().rows()),
                Interval.upTo(stack.form().columns()));
    }

    public long tensors() {
        return layers.length() * experts.length();
    }

    public long elements() {
        return tensors() * rows.length() * columns.length();
    }

    public long bytes(TensorStack stack) {
        return elements() * stack.form().elementBytes();
    }

    public boolean overlaps(Block other) {
        return layers.overlaps(other.layers)
                && experts.overlaps(other.experts)
                && rows.overlaps(other.rows)
                && columns.overlaps(other.columns);
    }

    public Block intersect(Block other) {
        return new Block(
                layers.intersect(other.layers),
                experts.intersect(other.experts),
                rows.intersect(other.rows),
                columns.intersect(other.columns));
    }

    /** This block and one that shares no element with it, if together they are a box. */
    public Optional<Block> join(Block other) {
        Block hull = new Block(
                layers.hull(other.layers),
                experts.hull(other.experts),
                rows.hull(other.rows),
                columns.hull(other.columns));
        return hull.elements() == elements() + other.elements() ? Optional.of(hull) : Optional.empty();
    }

    /** Cuts between tensors, into nearly equal blocks of at most this many. */
    public List<Block> cut(long mostTensors) {
        if (tensors() <= mostTensors) {
            return List.of(this);
        }
        List<Interval> expertRuns = evenly(experts, mostTensors);
        return evenly(layers, Math.max(1, mostTensors / experts.length())).stream()
                .flatMap(someLayers -> expertRuns.stream().map(someExperts -> with(someLayers, someExperts)))
                .toList();
    }

    Block with(Interval layers, Interval experts) {
        return new Block(layers, experts, rows, columns);
    }

    private static List<Interval> evenly(Interval whole, long longest) {
        long length = whole.length();
        long count = (length + longest - 1) / longest;
        return LongStream.range(0, count)
                .mapToObj(i -> new Interval(length * i / count, length * (i + 1) / count).shift(whole.from()))
                .toList();
    }
}
