package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Address;
import java.util.function.LongUnaryOperator;

/**
 * Where each turn's slice lies in one of the caller's buffers.
 *
 * @param rows into which the slice divides, each {@code stride} after the one before
 */
public record UserBytes(int buffer, LongUnaryOperator offset, int rows, long stride) {
    public static UserBytes of(int buffer, LongUnaryOperator offset) {
        return new UserBytes(buffer, offset, 1, 0);
    }

    /** Slices that follow one another. */
    public static UserBytes from(Address start, long step) {
        return of(start.buffer(), turn -> start.offset() + turn * step);
    }

    public UserBytes inRows(int count, long apart) {
        return new UserBytes(buffer, offset, count, apart);
    }

    void locate(int rank, long turn, long start, long bytes, Range range) {
        if (rows == 1) {
            range.set(rank, buffer, offset.applyAsLong(turn) + start, bytes);
        } else {
            range.set(rank, buffer, offset.applyAsLong(turn), bytes / rows).strided(rows, stride);
        }
    }
}
