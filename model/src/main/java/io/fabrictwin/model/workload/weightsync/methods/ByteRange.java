package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.ops.Range;

/** An immutable {@link Range}. */
record ByteRange(int rank, int buffer, long offset, long rowBytes, long rows, long stride) {
    static ByteRange of(int rank, int buffer, long offset, long bytes) {
        return new ByteRange(rank, buffer, offset, bytes, 1, bytes);
    }

    /** A buffer's first {@code rowBytes}, over and over. */
    static ByteRange repeating(int rank, int buffer, long rowBytes, long bytes) {
        return new ByteRange(rank, buffer, 0, rowBytes, bytes / rowBytes, 0);
    }

    long bytes() {
        return rowBytes * rows;
    }

    /** It can be cut at multiples of this many bytes. */
    long grain() {
        return rows == 1 ? 1 : rowBytes;
    }

    /** Some of its bytes, counted as if the rows were packed. */
    ByteRange part(long from, long to) {
        return rows == 1
                ? of(rank, buffer, offset + from, to - from)
                : new ByteRange(
                        rank, buffer, offset + from / rowBytes * stride, rowBytes, (to - from) / rowBytes, stride);
    }

    void applyTo(Range range) {
        range.set(rank, buffer, offset, rowBytes).strided(rows, stride);
    }
}
