package io.fabrictwin.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.hardware.bridge.NativeLibrary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/** The kernels' own source, built for host threads. See src/test/cpp/gpu/emulated. */
public final class EmulatedGpu {
    private EmulatedGpu() {}

    /** A folder of native libraries in which it stands for CUDA. */
    public static synchronized Path libraries() {
        NativeBuild.build(NativeBuild.FACADE, NativeBuild.folder(), Map.of())
                .ifPresent(lack -> Needs.that(false, lack));
        Path folder = NativeBuild.folder().resolveSibling("native-emulated");
        Path script = NativeBuild.sources().resolve("../../test/cpp/gpu/emulated/build.sh");
        try {
            Process build = new ProcessBuilder(
                            "bash", script.toString(), NativeBuild.folder().toString(), folder.toString())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(build.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(build.onExit().join().exitValue()).as(output).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return folder;
    }

    public static NativeLibrary load() {
        return NativeLibrary.at(NativeBuild.file(libraries(), "cuda"));
    }

    /** Makes a rank's JVM use it. */
    public static String jvmOption() {
        return "-D" + NativeBuild.FOLDER_PROPERTY + "=" + libraries();
    }
}
