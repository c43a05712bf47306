package io.fabrictwin.model.units;

/** Arithmetic on counts of bytes. */
public final class Sizes {
    private Sizes() {}

    public static long ceilDiv(long dividend, long divisor) {
        return (dividend + divisor - 1) / divisor;
    }

    public static long roundUp(long bytes, long unit) {
        return ceilDiv(bytes, unit) * unit;
    }

    /** Where a piece starts, when {@code bytes} are cut into {@code count} pieces of whole units, the larger first. */
    public static long cut(long bytes, long piece, long count, long unit) {
        if (piece == 0 || piece == count) {
            return piece == 0 ? 0 : bytes;
        }
        long units = ceilDiv(bytes, unit);
        return Math.min(bytes, (units / count * piece + Math.min(piece, units % count)) * unit);
    }
}
