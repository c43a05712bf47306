package io.fabrictwin.hardware.host;

import io.fabrictwin.hardware.bridge.BackEnd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Which GPU drivers this process can reach, told without building or loading a library. */
public final class GpuDrivers {
    private GpuDrivers() {}

    /** TWIN_GPU overrides what the device files say: cuda or hip names the one driver, and any other word none. */
    public static boolean has(BackEnd backEnd) {
        String named = System.getenv().getOrDefault("TWIN_GPU", "");
        return !named.isEmpty()
                ? named.equalsIgnoreCase(backEnd.toString())
                : Files.exists(Path.of(backEnd == BackEnd.HIP ? "/dev/kfd" : "/dev/nvidiactl"));
    }

    public static Optional<BackEnd> present() {
        return Stream.of(BackEnd.CUDA, BackEnd.HIP).filter(GpuDrivers::has).findFirst();
    }
}
