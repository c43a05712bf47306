package io.fabrictwin.model.workload.weightsync.layouts;

/** The indices from {@code from} up to, but not including, {@code to}. */
public record Interval(long from, long to) {
    static final Interval EMPTY = new Interval(0, 0);

    static Interval upTo(long length) {
        return new Interval(0, length);
    }

    static Interval only(long index) {
        return new Interval(index, index + 1);
    }

    /** Chunk {@code index} of chunks of this length. */
    static Interval chunk(long index, long length) {
        return new Interval(index * length, (index + 1) * length);
    }

    public long length() {
        return to - from;
    }

    boolean overlaps(Interval other) {
        return Math.max(from, other.from) < Math.min(to, other.to);
    }

    Interval intersect(Interval other) {
        return overlaps(other) ? new Interval(Math.max(from, other.from), Math.min(to, other.to)) : EMPTY;
    }

    Interval shift(long by) {
        return new Interval(from + by, to + by);
    }

    Interval hull(Interval other) {
        return new Interval(Math.min(from, other.from), Math.max(to, other.to));
    }
}
