package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.units.Sizes;

/**
 * The sizes of one MoE layer and its expert-parallel group.
 *
 * @param ranks in the group, which are consecutive
 * @param gpus of the group in each load/store domain, called a node here
 */
public record MoeShape(int ranks, int gpus, int tokens, int hidden, int experts, int topK, Dtype dtype) {
    private static final int SCALE_GROUP = 128;
    private static final int ALIGNMENT = 16;

    /** Which way tokens travel. */
    public enum Direction {
        DISPATCH,
        COMBINE
    }

    public MoeShape {
        assert ranks % gpus == 0 && experts >= topK;
    }

    int nodes() {
        return ranks / gpus;
    }

    int nodeOf(int rank) {
        return rank / gpus;
    }

    /** Experts that do not divide evenly leave some ranks with one more. */
    int firstExpert(int rank) {
        return (int) Sizes.ceilDiv((long) rank * experts, ranks);
    }

    int ownerOf(int expert) {
        return (int) ((long) expert * ranks / experts);
    }

    /** A token's values, and under FP8 its fp32 scales. */
    public long payload(Direction direction) {
        if (dtype != Dtype.FP8) {
            return (long) hidden * dtype.bytes();
        }
        return direction == Direction.COMBINE ? 2L * hidden : hidden + 4L * Sizes.ceilDiv(hidden, SCALE_GROUP);
    }

    /** A copy for one expert needs only the token's index, and only on the way out. */
    long forOneExpert(Direction direction) {
        return aligned(payload(direction) + (direction == Direction.DISPATCH ? ALIGNMENT : 0));
    }

    /** A copy that serves several experts carries its source and weights, and on the way out the experts' ids. */
    long withRouting(Direction direction) {
        return aligned(payload(direction) + 8 + (direction == Direction.DISPATCH ? 8L : 4L) * topK);
    }

    private static long aligned(long bytes) {
        return Sizes.roundUp(bytes, ALIGNMENT);
    }
}
