package io.fabrictwin.hardware.host;

import io.fabrictwin.model.units.Size;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Optional;

/** The cores and memory that this process may use. */
public final class Resources {
    private Resources() {}

    public static BitSet allowedCpus() {
        return KernelFiles.cpus(KernelFiles.find(Path.of("/proc/self/status"), "^Cpus_allowed_list:(.*)")
                .orElse(""));
    }

    /** What the host has free, or its container's limit if that is less. */
    public static long freeBytes() {
        long host = KernelFiles.find(Path.of("/proc/meminfo"), "^MemAvailable:\\s*(\\d+)")
                .map(kib -> Long.parseLong(kib) * Size.KIB)
                .orElse(Long.MAX_VALUE);
        return Math.min(
                host,
                KernelFiles.find(Path.of("/sys/fs/cgroup/memory.max"), "^(\\d+)")
                        .map(Long::valueOf)
                        .orElse(Long.MAX_VALUE));
    }

    /** The most memory that may be registered with a NIC; empty where there is no limit. */
    public static Optional<Long> lockableBytes() {
        return KernelFiles.find(Path.of("/proc/self/limits"), "^Max locked memory\\s+(\\d+)")
                .map(Long::valueOf);
    }
}
