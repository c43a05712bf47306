package io.fabrictwin.sim.memory;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import org.jspecify.annotations.Nullable;

/** One op's use of a range of bytes. It is reused, and is its own node in an {@link AccessTree}. */
public final class Access {
    int rank;
    int buffer = Op.NONE;
    long start;
    long end;
    boolean writes;
    int order;
    int lane;
    long index;
    boolean byNic;

    /** The tree that it is open in. */
    @Nullable
    AccessTree tree;

    @Nullable
    Access left;

    @Nullable
    Access right;

    /** Whether it is in that tree's treap yet. */
    boolean sorted;

    long serial;
    int priority;
    /** The greatest end in its subtree. */
    long reach;

    private long rowBytes;
    private long rows;
    private long stride;

    /** Whether its bytes follow one another, each once. */
    private boolean packed;

    /** One leg of a range, which lies on {@code rank}. */
    public Access of(Range range, int leg, int rank, boolean writes) {
        this.rank = rank;
        this.writes = writes;
        buffer = range.isEmpty() ? Op.NONE : range.buffer();
        start = range.offset(leg);
        end = start + range.extent();
        rowBytes = range.rowBytes();
        rows = range.rows();
        stride = range.stride();
        packed = rows == 1 || stride == rowBytes;
        if (packed || stride < rowBytes) {
            asOneRow();
        }
        return this;
    }

    /** Narrows it to one WQE's piece. A strided or repeated range stays whole. */
    public Access piece(long offset, long bytes) {
        if (bytes == 0) {
            buffer = Op.NONE;
        } else if (packed) {
            start += offset;
            end = start + bytes;
            asOneRow();
        }
        return this;
    }

    private void asOneRow() {
        rows = 1;
        rowBytes = end - start;
        stride = rowBytes;
    }

    /** @param order shared by accesses that happen one after another: those of one lane, or of one queue pair */
    public Access by(int lane, long index, boolean byNic, int order) {
        this.lane = lane;
        this.index = index;
        this.byNic = byNic;
        this.order = order;
        return this;
    }

    public void close() {
        if (tree != null) {
            tree.remove(this);
        }
    }

    boolean overlaps(Access other) {
        if (start >= other.end || other.start >= end) {
            return false;
        }
        if (rows > other.rows) {
            return other.overlaps(this);
        }
        // With equal strides, every row meets the other's rows as one of the two at the ends of the overlap does.
        long first = Math.max(0, (other.start - start) / stride);
        long last = stride == other.stride ? Math.min(rows, first + 2) : rows;
        for (long row = first; row < last; row++) {
            if (other.touches(start + row * stride, start + row * stride + rowBytes)) {
                return true;
            }
        }
        return false;
    }

    private boolean touches(long from, long to) {
        long row = Math.max(0, Math.floorDiv(from - start - rowBytes, stride) + 1);
        return row < rows && start + row * stride < to;
    }
}
