package io.fabrictwin.hardware.host;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The host's NICs and GPUs, each in the order of their PCI addresses. */
public record Sysfs(Path root) {
    /** SYSFS_PATH moves it, as it does for libibverbs and libfabric. */
    public static final Sysfs HOST = new Sysfs(Path.of(System.getenv().getOrDefault("SYSFS_PATH", "/sys")));

    private static final Set<String> GPU_VENDORS = Set.of("0x10de", "0x1002");
    /** Display controllers and processing accelerators. */
    private static final Pattern GPU_CLASS = Pattern.compile("0x(03|12)....");

    public List<RdmaPort> ports() {
        return KernelFiles.children(root.resolve("class/infiniband")).stream()
                .flatMap(Sysfs::portsOf)
                .sorted(Comparator.comparing(port -> port.place().address()))
                .toList();
    }

    private static Stream<RdmaPort> portsOf(Path device) {
        String name = KernelFiles.name(device);
        // A software device has no PCI driver, and is named after its own, as rxe0 is.
        String driver = KernelFiles.target(device.resolve("device/driver"))
                .map(KernelFiles::name)
                .orElse(name.replaceFirst("[_\\d].*", ""));
        return KernelFiles.children(device.resolve("ports")).stream()
                .map(port -> new RdmaPort(
                        name,
                        Integer.parseInt(KernelFiles.name(port)),
                        driver,
                        PciPlace.of(device.resolve("device")),
                        port));
    }

    public List<PciPlace> gpus() {
        return KernelFiles.children(root.resolve("bus/pci/devices")).stream()
                .filter(device -> GPU_VENDORS.contains(KernelFiles.text(device.resolve("vendor")))
                        && GPU_CLASS
                                .matcher(KernelFiles.text(device.resolve("class")))
                                .matches())
                .map(PciPlace::of)
                .toList();
    }
}
