package io.fabrictwin.hardware.host;

import io.fabrictwin.hardware.bridge.BackEnd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Which GPU drivers this process can reach, told without building or loading a library. */
public final class GpuDrivers {
    private GpuDrivers() {}

    public static boolean has(BackEnd backEnd) {
        return Files.exists(Path.of(backEnd == BackEnd.HIP ? "/dev/kfd" : "/dev/nvidiactl"));
    }

    public static Optional<BackEnd> present() {
        return Stream.of(BackEnd.CUDA, BackEnd.HIP).filter(GpuDrivers::has).findFirst();
    }
}
