package io.fabrictwin.hardware.program;

import java.util.Optional;

/**
 * What a plan is lowered for.
 *
 * @param nic empty for the kernels of one node, which have none
 * @param gpuMemory whether buffers that the plan puts on a GPU are there; otherwise all are in host memory
 */
public record RunTarget(Optional<DeviceTraits> nic, boolean gpuMemory, Kernel kernel) {
    /** What runs the lanes. The column {@code kernel} shows it. */
    public enum Kernel {
        /** A host thread. */
        NONE,
        /** A kernel that decodes instructions, and so runs any plan. */
        INTERPRETER,
        /** One that is compiled for barriers around a sum or a gather. Kernels that only write still interpret. */
        SPECIALISED
    }

    public static RunTarget node(Kernel kernel) {
        return new RunTarget(Optional.empty(), true, kernel);
    }

    public boolean inKernels() {
        return kernel != Kernel.NONE;
    }

    /** A host thread's flags are in host memory, where an atomic could pass its payload to a GPU with no flush. */
    boolean signalsByAtomics() {
        return device().atomics() && (inKernels() || !gpuMemory);
    }

    DeviceTraits device() {
        return nic.orElseThrow();
    }
}
