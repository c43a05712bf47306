package io.fabrictwin.model.plan;

import io.fabrictwin.model.config.Types;

/** The collectives, with nccl-tests' conventions for size and bus bandwidth. */
public enum CollectiveOp {
    ALL_REDUCE,
    ALL_GATHER,
    REDUCE_SCATTER,
    BROADCAST,
    REDUCE,
    ALL_TO_ALL,
    /** Every rank sends to the next and receives from the one before. */
    SEND_RECV;

    public double busFactor(int ranks) {
        return switch (this) {
            case ALL_REDUCE -> 2.0 * (ranks - 1) / ranks;
            case ALL_GATHER, REDUCE_SCATTER, ALL_TO_ALL -> (ranks - 1.0) / ranks;
            case BROADCAST, REDUCE, SEND_RECV -> 1;
        };
    }

    public boolean isPointToPoint() {
        return this == ALL_TO_ALL || this == SEND_RECV;
    }

    /** Whether its size is that of a block for each rank. */
    public boolean isDivided() {
        return this == ALL_GATHER || this == REDUCE_SCATTER || this == ALL_TO_ALL;
    }

    public boolean isRooted() {
        return this == BROADCAST || this == REDUCE;
    }

    @Override
    public String toString() {
        return Types.word(this);
    }
}
