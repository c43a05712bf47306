package io.fabrictwin.hardware.program;

import java.util.BitSet;

/**
 * Where the flags lie, which is the same on every rank: in GPU memory for kernels, and otherwise in the control arena.
 *
 * <p>A NIC's atomics are not atomic with a processor's, so they go to a second word, which a wait adds to the first.
 * Nothing could store into such a sum, so a flag that anything stores into is signalled by immediate data instead.
 */
final class FlagLayout {
    /** Before this lies the scratch of empty writes. */
    static final int START = 128;

    private final boolean inKernels;
    private final boolean gpuBuffers;
    private final int planFlags;
    private final int flags;
    private final BitSet byAtomics;

    /** @param byAtomics the flags that a NIC's fetch-and-add raises */
    FlagLayout(boolean inKernels, boolean gpuBuffers, int planFlags, int barrierFlags, BitSet byAtomics) {
        this.inKernels = inKernels;
        this.gpuBuffers = gpuBuffers;
        this.planFlags = planFlags;
        this.flags = planFlags + barrierFlags;
        this.byAtomics = byAtomics;
    }

    int planFlags() {
        return planFlags;
    }

    int flags() {
        return flags;
    }

    Extent word(int rank, int flag) {
        int arena = inKernels && flag < planFlags ? Extent.SIGNALS : Extent.CONTROL;
        return Extent.of(Extent.place(rank, arena, START + (long) flag * Long.BYTES), Long.BYTES);
    }

    long nicWord(int rank, int flag) {
        int arena = hasNicWordsOnGpu() ? Extent.SIGNALS : Extent.CONTROL;
        return Extent.place(rank, arena, START + ((long) flags + flag) * Long.BYTES);
    }

    /** Of any of so many flags in a row. */
    boolean hasNicWord(int first, int count) {
        int next = byAtomics.nextSetBit(first);
        return next >= 0 && next < first + count;
    }

    /** An atomic goes where its payload went, since PCIe keeps no order between writes to different places. */
    boolean hasNicWordsOnGpu() {
        return inKernels && gpuBuffers && !byAtomics.isEmpty();
    }
}
