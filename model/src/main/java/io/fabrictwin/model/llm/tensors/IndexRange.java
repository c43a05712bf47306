package io.fabrictwin.model.llm.tensors;

import io.fabrictwin.model.units.Sizes;

/** The indices from {@code from} up to, but not including, {@code to}. */
public record IndexRange(long from, long to) {
    public static final IndexRange EMPTY = new IndexRange(0, 0);

    public static IndexRange upTo(long length) {
        return new IndexRange(0, length);
    }

    public static IndexRange only(long index) {
        return new IndexRange(index, index + 1);
    }

    public long length() {
        return to - from;
    }

    /** Chunk {@code index} of this range's chunks of that length. The last may be short, and later ones are empty. */
    public IndexRange chunk(long index, long length) {
        return intersect(new IndexRange(from + index * length, from + (index + 1) * length));
    }

    /** One of {@code count} shares, as {@code torch.chunk} deals them. */
    public IndexRange share(long index, long count) {
        return chunk(index, Sizes.ceilDiv(length(), count));
    }

    public boolean overlaps(IndexRange other) {
        return Math.max(from, other.from) < Math.min(to, other.to);
    }

    public IndexRange intersect(IndexRange other) {
        return overlaps(other) ? new IndexRange(Math.max(from, other.from), Math.min(to, other.to)) : EMPTY;
    }

    public IndexRange shift(long by) {
        return new IndexRange(from + by, to + by);
    }

    /** The blocks of this size that hold any of the indices. */
    IndexRange blocksTouched(long size) {
        return length() == 0 ? EMPTY : new IndexRange(from / size, Sizes.ceilDiv(to, size));
    }

    /** The blocks of this size that start at one of the indices. */
    IndexRange blocksStarted(long size) {
        return new IndexRange(Sizes.ceilDiv(from, size), Sizes.ceilDiv(to, size));
    }
}
