package io.fabrictwin.model.workload.custom;

/** Consecutive bytes of a tensor. */
record PackSpan(long offset, long bytes) {
    /** Kernels move data in packs of this many bytes. */
    static final int PACK = 16;

    /** One of {@code parts} nearly equal shares of {@code bytes}, in whole packs. The longer ones come first. */
    static PackSpan share(long bytes, int part, int parts) {
        long packs = bytes / PACK;
        long each = packs / parts;
        long longer = packs % parts;
        return new PackSpan((part * each + Math.min(part, longer)) * PACK, (each + (part < longer ? 1 : 0)) * PACK);
    }
}
