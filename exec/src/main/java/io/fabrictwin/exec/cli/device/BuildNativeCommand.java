package io.fabrictwin.exec.cli.device;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.model.HostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "build-native",
        description =
                "Rebuild the C++ executor and the GPU kernels against this site's libraries. It needs no network.",
        footer = {
            "",
            "LIBFABRIC_HOME, RDMA_CORE_HOME, ROCM_PATH and CUDA_HOME name installations; CXX, CXXFLAGS and",
            "LDFLAGS are honoured. If the twin's own folder is read-only, set TWIN_NATIVE_DIR to another.",
            "",
            "Example:",
            "  LIBFABRIC_HOME=/opt/amazon/efa twin build-native libfabric"
        })
public final class BuildNativeCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Parameters(
            paramLabel = "LIBRARY",
            description = "libfabric, verbs, cuda or hip. Default: all that this host can build.")
    List<BackEnd> named = new ArrayList<>();

    @Override
    public Integer call() {
        NativeBuild.rebuild(NativeBuild.FACADE).ifPresent(lack -> {
            throw new HostException(lack);
        });
        List<BackEnd> wanted = named.isEmpty() ? List.of(BackEnd.values()) : named;
        int built = 0;
        for (BackEnd backEnd : wanted) {
            Optional<String> problem = NativeBuild.rebuild(backEnd.toString());
            console.say(backEnd + ": "
                    + problem.orElse("built " + NativeBuild.file(NativeBuild.folder(), backEnd.toString())));
            built += problem.isEmpty() ? 1 : 0;
        }
        return built >= (named.isEmpty() ? 1 : wanted.size()) ? Exit.OK : Exit.HOST;
    }
}
