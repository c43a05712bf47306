package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.units.Sizes;

/**
 * How one call uses a connection. Both ends work it out from the call alone.
 *
 * @param depth the slices that the eight slots hold; 0 where every slice has its own address, and no credit flows back
 * @param sliceBytes the largest slice
 * @param pieces in which a slice passes between two GPUs of a domain: more than 1 where flags ride among the bytes
 * @param stripes the writes into which a slice is split on the network
 */
public record Geometry(int depth, long sliceBytes, int pieces, int stripes) {
    /** NCCL_STEPS. */
    public static final int SLOTS = 8;

    /** Slots, slices and pieces start at multiples of a kernel's widest access. */
    public static final int PACK = 16;

    public boolean hasCredits() {
        return depth > 0;
    }

    /** The memory of one connection that carries so many slices in a call. */
    long room(long slices) {
        return Sizes.roundUp(sliceBytes, PACK) * (hasCredits() ? depth : slices);
    }
}
