package io.fabrictwin.sim.flow;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.ResourceKind;

/** What time on a critical path was spent on. Of resources that bind equally, the later here takes the blame. */
public enum Cause {
    /** Fixed delays: launches, library overheads, wires and acknowledgements. */
    LATENCY,
    COMPUTE,
    STRAGGLER,
    /** A lane writing descriptors or WQEs, and ringing. */
    POSTING,
    PROXY,
    /** The most that one lane or one NET channel moves. */
    CHANNEL,
    SOCKET,
    GPU_MEMORY,
    HOST_MEMORY,
    XGMI,
    NVLINK,
    PCIE,
    PIPELINE,
    UPLINK,
    PORT;

    public static Cause of(ResourceKind kind) {
        return switch (kind) {
            case GPU_MEMORY -> GPU_MEMORY;
            case HOST_MEMORY -> HOST_MEMORY;
            case XGMI -> XGMI;
            case NVLINK -> NVLINK;
            case PCIE -> PCIE;
            case PIPELINE -> PIPELINE;
            case UPLINK -> UPLINK;
            case PORT -> PORT;
        };
    }

    @Override
    public String toString() {
        return Types.word(this);
    }
}
