package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.plan.CollectiveOp;

/** NCCL's algorithms, under the names that {@code NCCL_ALGO} takes. */
public enum Algorithm {
    RING("Ring"),
    TREE("Tree"),
    NVLS("NVLS"),
    NVLS_TREE("NVLSTree"),
    PAT("PAT"),
    /** RCCL's sends straight to every peer, which {@code NCCL_ALGO} cannot name. */
    DIRECT("Direct"),
    /** Newer RCCL's direct data access, in one node. */
    DDA("DDA");

    /** NVLS has at most so many heads, however large the domain. */
    public static final int MOST_HEADS = 32;

    private final String ncclName;

    Algorithm(String ncclName) {
        this.ncclName = ncclName;
    }

    public boolean serves(CollectiveOp operation) {
        return switch (this) {
            case RING -> true;
            case NVLS -> !operation.isRooted();
            case PAT, DIRECT -> operation == CollectiveOp.ALL_GATHER || operation == CollectiveOp.REDUCE_SCATTER;
            case DDA -> operation == CollectiveOp.ALL_REDUCE || operation.isDivided();
            case TREE, NVLS_TREE -> operation == CollectiveOp.ALL_REDUCE;
        };
    }

    public boolean usesSwitch() {
        return this == NVLS || this == NVLS_TREE;
    }

    boolean needsSimple() {
        return usesSwitch() || this == PAT;
    }

    @Override
    public String toString() {
        return ncclName;
    }
}
