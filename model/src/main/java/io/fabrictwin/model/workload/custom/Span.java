package io.fabrictwin.model.workload.custom;

/** Consecutive bytes of a tensor. */
record Span(long offset, long bytes) {
    /** Kernels move data in packs of this many bytes. */
    static final int PACK = 16;

    /** One of {@code parts} nearly equal shares of {@code bytes}, in whole packs. */
    static Span share(long bytes, int part, int parts) {
        long packs = bytes / PACK;
        long first = packs * part / parts;
        return new Span(first * PACK, (packs * (part + 1) / parts - first) * PACK);
    }
}
