package io.fabrictwin.hardware.host;

import java.nio.file.Path;
import java.util.BitSet;

/**
 * Where a device hangs in the PCI tree.
 *
 * @param path its folder under /sys/devices, with a level for each bridge
 */
public record PciPlace(Path path, String numaNode) {
    /** More than any number of bridges. */
    private static final int OTHER_SOCKET = 1000;

    static PciPlace of(Path device) {
        return new PciPlace(KernelFiles.target(device).orElse(device), KernelFiles.text(device.resolve("numa_node")));
    }

    public String address() {
        return KernelFiles.name(path);
    }

    public BitSet nearbyCpus() {
        return KernelFiles.cpus(KernelFiles.text(path.resolve("local_cpulist")));
    }

    /** The steps up from here to a bridge that is also above the other. */
    int distanceTo(PciPlace other) {
        int shared = 0;
        while (shared < Math.min(path.getNameCount(), other.path.getNameCount())
                && path.getName(shared).equals(other.path.getName(shared))) {
            shared++;
        }
        return path.getNameCount() - shared + (numaNode.equals(other.numaNode) ? 0 : OTHER_SOCKET);
    }
}
