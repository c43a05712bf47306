package io.fabrictwin.hardware.program;

/**
 * Rows of bytes in a rank's arenas: twin::Range of program/place.h.
 *
 * @param first the rank, the arena and the offset, in one word
 */
record Extent(long first, long rowBytes, long rows, long stride) {
    static final Extent NONE = new Extent(0, 0, 0, 0);
    static final int HOST = 0;
    static final int GPU = 1;
    static final int CONTROL = 2;
    static final int SIGNALS = 3;

    static final int ARENAS = 4;
    static final int OFFSET_BITS = 42;

    static Extent of(long first, long bytes) {
        return new Extent(first, bytes, 1, bytes);
    }

    static long place(int rank, int arena, long offset) {
        return ((long) rank * ARENAS + arena) << OFFSET_BITS | offset;
    }

    static int rankOf(long place) {
        return (int) (place >>> OFFSET_BITS) / ARENAS;
    }

    long bytes() {
        return rowBytes * rows;
    }

    long end() {
        return first + (rows - 1) * stride + rowBytes;
    }

    /** The place of a byte, counted as if the rows were packed. */
    long at(long packed) {
        return first + packed / rowBytes * stride + packed % rowBytes;
    }

    /** How many bytes follow without a gap. */
    long run(long packed) {
        return rowBytes - packed % rowBytes;
    }
}
