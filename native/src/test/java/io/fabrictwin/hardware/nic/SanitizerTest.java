package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.hardware.Needs;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.hardware.rank.NicTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The executor under AddressSanitizer and UndefinedBehaviorSanitizer. A finding ends the rank, and its text fails the test. */
class SanitizerTest {
    /** Builds a back end with the sanitizers, and returns the folder. */
    static Path build(BackEnd backEnd) throws IOException {
        Needs.backEnd(backEnd);
        Path folder = NativeBuild.folder().resolveSibling("native-sanitized");
        assertThat(NativeBuild.build(
                        backEnd.toString(),
                        folder,
                        Map.of("CXXFLAGS", "-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all")))
                .isEmpty();
        Files.copy(
                NativeBuild.file(NativeBuild.folder(), NativeBuild.FACADE),
                NativeBuild.file(folder, NativeBuild.FACADE),
                StandardCopyOption.REPLACE_EXISTING);
        return folder;
    }

    /** The JVM takes SIGSEGV in normal work, and frees nothing at exit. The runtime must find the C++ library's throw. */
    static Map<String, String> environment() throws IOException, InterruptedException {
        return Map.of(
                "LD_PRELOAD",
                Cases.tool("g++", "-print-file-name=libasan.so") + ":"
                        + Cases.tool("g++", "-print-file-name=libstdc++.so"),
                "ASAN_OPTIONS",
                "handle_segv=0:detect_leaks=0:malloc_context_size=0");
    }

    @Test
    void isCleanOnEveryWorkloadInEitherWayOfPostingAndThroughAHang() throws Exception {
        try (RankGroup group = Cases.group(4, List.of("-Dtwin.native=" + build(BackEnd.LIBFABRIC)), environment())) {
            Cases.assertDroppedPutHangs(
                    new NicEngine(group, new Procedure(NicTransport.TCP, 1, Cases.HASTY), DeviceRequirements.NONE));
            Cases.all()
                    .forEach(words -> Cases.assertRuns(
                            new NicEngine(group, Cases.likeEfa(NicTransport.TCP), DeviceRequirements.NONE), words));
            Cases.OF_TWO_RANKS.forEach(words -> Cases.assertRuns(
                    new NicEngine(group, new Procedure(NicTransport.TCP, 1, Cases.PATIENT), DeviceRequirements.NONE),
                    words));
        }
    }
}
