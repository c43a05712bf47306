package io.fabrictwin.model.ops;

/**
 * Bytes of one rank's buffer: {@code rows} runs of {@code rowBytes}, each {@code stride} after the one before.
 *
 * <p>In an op with several legs, leg i lies at {@code rank + i * rankStep} and {@code offset + i * offsetStep}. Mutable,
 * because it is part of the {@link Op} flyweight.
 */
public final class Range {
    private int rank;
    private int buffer = Op.NONE;
    private long offset;
    private long rowBytes;
    private long rows = 1;
    private long stride;
    private int rankStep;
    private long offsetStep;

    public Range set(int rank, int buffer, long offset, long bytes) {
        this.rank = rank;
        this.buffer = buffer;
        this.offset = offset;
        rowBytes = bytes;
        rows = 1;
        stride = bytes;
        rankStep = 0;
        offsetStep = 0;
        return this;
    }

    public Range set(Range other) {
        return set(other.rank, other.buffer, other.offset, other.rowBytes)
                .strided(other.rows, other.stride)
                .perLeg(other.rankStep, other.offsetStep);
    }

    /** Makes the bytes given to {@code set} the first of several rows. A stride of 0 repeats one row. */
    public Range strided(long rows, long stride) {
        this.rows = rows;
        this.stride = stride;
        return this;
    }

    public Range perLeg(int rankStep, long offsetStep) {
        this.rankStep = rankStep;
        this.offsetStep = offsetStep;
        return this;
    }

    void clear() {
        if (buffer != Op.NONE) {
            set(0, Op.NONE, 0, 0);
        }
    }

    /** Whether the op names no bytes here. */
    public boolean isEmpty() {
        return buffer == Op.NONE || bytes() == 0;
    }

    public int rank() {
        return rank;
    }

    public int rank(int leg) {
        return rank + leg * rankStep;
    }

    public int buffer() {
        return buffer;
    }

    public long offset() {
        return offset;
    }

    public long offset(int leg) {
        return offset + leg * offsetStep;
    }

    public long rowBytes() {
        return rowBytes;
    }

    public long rows() {
        return rows;
    }

    public long stride() {
        return stride;
    }

    public int rankStep() {
        return rankStep;
    }

    public long offsetStep() {
        return offsetStep;
    }

    public long bytes() {
        return rowBytes * rows;
    }

    /** From the first byte to just past the last. */
    public long extent() {
        return rows == 0 ? 0 : (rows - 1) * stride + rowBytes;
    }

    /** Whether the two differ in their offset at most. */
    boolean isLike(Range other) {
        return buffer == other.buffer
                && (buffer == Op.NONE
                        || (rank == other.rank
                                && rowBytes == other.rowBytes
                                && rows == other.rows
                                && stride == other.stride
                                && rankStep == other.rankStep
                                && offsetStep == other.offsetStep));
    }
}
