package io.fabrictwin.hardware.program;

/**
 * Rows of bytes in a rank's arenas: twin::Range of nic/program.h.
 *
 * @param first the rank, the arena and the offset, in one word
 */
record Extent(long first, long rowBytes, long rows, long stride) {
    static final Extent NONE = new Extent(0, 0, 0, 0);
    static final int HOST = 0;
    static final int GPU = 1;
    static final int CONTROL = 2;

    private static final int RANK_SHIFT = 44;
    private static final int ARENA_SHIFT = 42;

    static Extent of(long first, long bytes) {
        return new Extent(first, bytes, 1, bytes);
    }

    static long place(int rank, int arena, long offset) {
        return (long) rank << RANK_SHIFT | (long) arena << ARENA_SHIFT | offset;
    }

    static int rankOf(long place) {
        return (int) (place >>> RANK_SHIFT);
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
