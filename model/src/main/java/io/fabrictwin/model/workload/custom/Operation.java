package io.fabrictwin.model.workload.custom;

import io.fabrictwin.model.units.Size;

/** The collectives that a custom kernel performs. */
enum Operation {
    ALL_GATHER,
    REDUCE_SCATTER,
    ALL_REDUCE,
    ALL_REDUCE_RMSNORM,
    ALL_REDUCE_RMSNORM_FP8;

    boolean isFused() {
        return this == ALL_REDUCE_RMSNORM || this == ALL_REDUCE_RMSNORM_FP8;
    }

    /** Whether each rank gives or takes only its share of nccl-tests' size. */
    boolean isSharded() {
        return this == ALL_GATHER || this == REDUCE_SCATTER;
    }

    double busFactor(int ranks) {
        return (isSharded() ? 1.0 : 2.0) * (ranks - 1) / ranks;
    }

    /** Whether AITER picks its one-stage kernel. */
    boolean isOneStage(int ranks, long bytes) {
        return switch (this) {
            case ALL_GATHER, REDUCE_SCATTER -> true;
            case ALL_REDUCE -> ranks == 2 || bytes < (ranks == 4 ? 160 : 80) * Size.KIB;
            case ALL_REDUCE_RMSNORM -> bytes <= 1792 * Size.KIB / ranks;
            case ALL_REDUCE_RMSNORM_FP8 -> bytes <= 128 * Size.KIB;
        };
    }
}
