package io.fabrictwin.model.workload.collective;

/** A run of fp32 elements in a buffer, in bytes. */
record Part(long offset, long bytes) {
    static final int ELEMENT = 4;

    /** The first {@code bytes} of a buffer, rounded up to whole elements. */
    static Part of(long bytes) {
        return new Part(0, ceilDiv(bytes, ELEMENT) * ELEMENT);
    }

    static long ceilDiv(long dividend, long divisor) {
        return (dividend + divisor - 1) / divisor;
    }

    long elements() {
        return bytes / ELEMENT;
    }

    boolean dividesInto(int count) {
        return elements() % count == 0;
    }

    /** Pieces {@code from} up to {@code to}, of {@code count} that differ by an element at most. */
    Part pieces(long from, long to, long count) {
        return new Part(offset + start(bytes, from, count), start(bytes, to, count) - start(bytes, from, count));
    }

    /** Where a piece starts among {@code bytes}. Scripts call this for each op, so it allocates nothing. */
    static long start(long bytes, long piece, long count) {
        if (piece == 0 || piece == count) {
            return piece == 0 ? 0 : bytes;
        }
        long elements = bytes / ELEMENT;
        return (elements / count * piece + Math.min(piece, elements % count)) * ELEMENT;
    }

    static long size(long bytes, long piece, long count) {
        return start(bytes, piece + 1, count) - start(bytes, piece, count);
    }
}
