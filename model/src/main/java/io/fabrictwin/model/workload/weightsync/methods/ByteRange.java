package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Address;

/** An immutable {@link Range}. */
record ByteRange(int rank, int buffer, long offset, long rowBytes, long rows, long stride) {
    static ByteRange of(int rank, int buffer, long offset, long bytes) {
        return new ByteRange(rank, buffer, offset, bytes, 1, bytes);
    }

    /** The same bytes of another rank. */
    ByteRange on(int other) {
        return new ByteRange(other, buffer, offset, rowBytes, rows, stride);
    }

    ByteRange shift(long bytes) {
        return new ByteRange(rank, buffer, offset + bytes, rowBytes, rows, stride);
    }

    Address address() {
        return new Address(buffer, offset);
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
