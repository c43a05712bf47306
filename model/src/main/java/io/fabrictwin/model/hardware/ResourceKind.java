package io.fabrictwin.model.hardware;

/** The kinds of resource whose bandwidth transfers share. {@code Types.word} gives the name in results. */
public enum ResourceKind {
    GPU_MEMORY,
    HOST_MEMORY,
    XGMI,
    NVLINK,
    PCIE,
    PIPELINE,
    PORT,
    UPLINK;

    /** Whether packets' headers use it up, as well as their payload. */
    public boolean carriesHeaders() {
        return this == PORT || this == UPLINK;
    }
}
