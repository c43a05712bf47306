package io.fabrictwin.exec;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.NativeBuild;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** Skips a test on a host that lacks what it needs. Under TWIN_REQUIRE_NATIVE, as in CI, it fails instead. */
public final class Installed {
    private Installed() {}

    public static Path program(String name) {
        Optional<Path> found = Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":"))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        require(found.isPresent(), name + " is not installed");
        return found.orElseThrow();
    }

    public static void libfabric() {
        for (String name : List.of(NativeBuild.FACADE, BackEnd.LIBFABRIC.toString())) {
            NativeBuild.build(name, NativeBuild.folder(), Map.of()).ifPresent(lack -> require(false, lack));
        }
    }

    /** The variables under which `run` finds an emulated GPU, and a stand-in for NCCL. */
    public static Map<String, String> emulatedGpu() {
        libfabric();
        String folder = NativeBuild.folder().resolveSibling("native-emulated").toString();
        Path script = Cli.ROOT.resolve("native/src/test/cpp/gpu/emulated/build.sh");
        Cli.finish(new ProcessBuilder(
                        "bash", script.toString(), NativeBuild.folder().toString(), folder))
                .exited(0);
        return Map.of("TWIN_GPU", "cuda", "TWIN_NATIVE_DIR", folder, "LD_LIBRARY_PATH", folder);
    }

    public static void require(boolean present, String lack) {
        if (System.getenv("TWIN_REQUIRE_NATIVE") != null) {
            Assertions.assertTrue(present, lack);
        }
        Assumptions.assumeTrue(present, lack);
    }
}
