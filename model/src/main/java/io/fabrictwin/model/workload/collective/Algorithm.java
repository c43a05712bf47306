package io.fabrictwin.model.workload.collective;

/** NCCL's algorithms, under the names that {@code NCCL_ALGO} takes. */
enum Algorithm {
    RING("Ring"),
    TREE("Tree"),
    NVLS("NVLS"),
    NVLS_TREE("NVLSTree");

    private final String ncclName;

    Algorithm(String ncclName) {
        this.ncclName = ncclName;
    }

    boolean serves(Operation operation) {
        return switch (this) {
            case RING -> true;
            case NVLS -> !operation.isRooted();
            case TREE, NVLS_TREE -> operation == Operation.ALL_REDUCE;
        };
    }

    boolean usesSwitch() {
        return this == NVLS || this == NVLS_TREE;
    }

    @Override
    public String toString() {
        return ncclName;
    }
}
