package io.fabrictwin.hardware.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.hardware.Needs;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.model.HostException;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** Compiles the real back ends, which needs no GPU. */
class GpuBuildTest {
    private static void listsGpusOrSaysThatThereIsNone(BackEnd backEnd, String vendor) {
        try {
            assertThat(GpuEngine.devices(backEnd)).isNotEmpty();
        } catch (HostException e) {
            assertThat(e).hasMessageStartingWith("no " + vendor + " GPU");
        }
    }

    @Test
    void hipBuildsAndLoads() {
        Needs.backEnd(BackEnd.HIP);

        listsGpusOrSaysThatThereIsNone(BackEnd.HIP, "AMD");
    }

    @Test
    void cudaBuildsAndLoadsWhereNvccIs() {
        NativeBuild.build(BackEnd.CUDA.toString(), NativeBuild.folder(), Map.of())
                .ifPresent(Assumptions::abort);

        listsGpusOrSaysThatThereIsNone(BackEnd.CUDA, "NVIDIA");
    }
}
