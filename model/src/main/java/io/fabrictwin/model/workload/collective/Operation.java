package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.config.Types;

/** The collectives, with nccl-tests' conventions for size and bus bandwidth. */
public enum Operation {
    ALL_REDUCE,
    ALL_GATHER,
    REDUCE_SCATTER,
    BROADCAST,
    REDUCE,
    ALL_TO_ALL,
    /** Every rank sends to the next and receives from the one before. */
    SEND_RECV;

    private static final int SHARE_ALIGNMENT = 16;

    public double busFactor(int ranks) {
        return switch (this) {
            case ALL_REDUCE -> 2.0 * (ranks - 1) / ranks;
            case ALL_GATHER, REDUCE_SCATTER, ALL_TO_ALL -> (ranks - 1.0) / ranks;
            case BROADCAST, REDUCE, SEND_RECV -> 1;
        };
    }

    /** One rank's block of a divided buffer: rounded down as nccl-tests rounds it, but never to nothing. */
    static long share(long bytes, int ranks) {
        return Math.max(Part.ELEMENT, bytes / ranks / SHARE_ALIGNMENT * SHARE_ALIGNMENT);
    }

    boolean isPointToPoint() {
        return this == ALL_TO_ALL || this == SEND_RECV;
    }

    boolean isRooted() {
        return this == BROADCAST || this == REDUCE;
    }

    @Override
    public String toString() {
        return Types.word(this);
    }
}
