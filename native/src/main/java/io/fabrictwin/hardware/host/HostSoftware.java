package io.fabrictwin.hardware.host;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The versions that a bug report needs, as the kernel tells them. */
public final class HostSoftware {
    private static final Pattern LIBRARY = Pattern.compile(
            "/.*/lib(fabric|ibverbs|efa|ionic|mlx5|cuda|amdhip64|nccl|rccl)\\.so[.\\d]*$", Pattern.MULTILINE);

    private HostSoftware() {}

    /** The device libraries that this process has loaded. A file's name ends with its release. */
    public static List<String> libraries() {
        return LIBRARY.matcher(KernelFiles.text(Path.of("/proc/self/maps")))
                .results()
                .map(match -> match.group())
                .distinct()
                .sorted()
                .toList();
    }

    /** Each kind of NIC's kernel driver and firmware. */
    public static List<String> drivers(Sysfs host) {
        return host.ports().stream()
                .map(port -> port.driver()
                        + version(" ", host.root().resolve("module/" + port.driver() + "/version"))
                        + version(" on firmware ", port.folder().resolve("../../fw_ver")))
                .distinct()
                .sorted()
                .toList();
    }

    private static String version(String before, Path file) {
        String version = KernelFiles.text(file);
        return version.isEmpty() ? "" : before + version;
    }
}
