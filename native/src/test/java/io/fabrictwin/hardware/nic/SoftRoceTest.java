package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.fabrictwin.hardware.EmulatedGpu;
import io.fabrictwin.hardware.Needs;
import io.fabrictwin.hardware.bootstrap.Bootstrap;
import io.fabrictwin.hardware.bootstrap.RankAgent;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.hardware.rank.NicRequirements;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The verbs path on the kernel's Soft-RoCE. Two ranks run in a QEMU guest, and reach this process through a forwarded port.
 * With -Dtwin.sanitizeGuest=true they run under the sanitizers, which is too slow for every build.
 */
class SoftRoceTest {
    private static final String POLLARA =
            "gin-udma.yaml cluster.gpus_per_node=1 workload.bytes=64KiB workload.rounds=1 env.NCCL_NET=IB-CAST ";

    private static final String LEAD_FROM_GUEST = "10.0.2.100:29500";

    private static Process guest;
    private static RankGroup group;

    @BeforeAll
    static void boot(@TempDir Path folder) throws Exception {
        Needs.backEnd(BackEnd.VERBS);
        for (String program : List.of("qemu-system-x86_64", "busybox", "cpio", "rdma", "modprobe")) {
            Needs.that(
                    Stream.of("/usr/bin", "/usr/sbin", "/bin", "/sbin")
                            .anyMatch(bin -> Files.isExecutable(Path.of(bin, program))),
                    program + " is not installed");
        }
        Optional<String> kernel = Stream.ofNullable(new File("/lib/modules").list())
                .flatMap(Stream::of)
                .filter(version -> Files.isReadable(Path.of("/boot/vmlinuz-" + version))
                        && Files.exists(
                                Path.of("/lib/modules", version, "kernel/drivers/infiniband/sw/rxe/rdma_rxe.ko")))
                .findFirst();
        Needs.that(kernel.isPresent(), "linux-image-amd64 is not installed");

        boolean sanitize = Boolean.getBoolean("twin.sanitizeGuest");
        Path gpu = NativeBuild.file(EmulatedGpu.libraries(), "cuda");
        Path libraries = Files.createDirectory(folder.resolve("native"));
        install(sanitize ? SanitizerTest.build(BackEnd.VERBS) : NativeBuild.folder(), gpu, libraries);
        Map<String, String> environment = sanitize ? SanitizerTest.environment() : Map.of();
        Path console = folder.resolve("console");
        Bootstrap bootstrap = Bootstrap.onLoopback();
        try {
            group = RankGroup.gather(bootstrap, 2, "", () -> {
                Map<String, String> variables = new HashMap<>(environment);
                variables.putAll(bootstrap.variables());
                String port = variables.put(Bootstrap.ADDRESS, LEAD_FROM_GUEST).replaceFirst(".*:", "");
                String ranks = rank(0, libraries, variables) + rank(1, libraries, variables) + "wait\n";
                guest = startGuest(kernel.orElseThrow(), folder, port, ranks, console);
            });
        } catch (HostException e) {
            throw new AssertionError(Files.readString(console, StandardCharsets.ISO_8859_1), e);
        }
    }

    private static Process startGuest(String kernel, Path folder, String port, String commands, Path console) {
        try {
            Files.writeString(folder.resolve("guest.sh"), commands);
            Path script =
                    Path.of(SoftRoceTest.class.getResource("boot-guest.sh").toURI());
            return new ProcessBuilder("bash", script.toString(), kernel, folder.toString(), LEAD_FROM_GUEST, port)
                    .redirectErrorStream(true)
                    .redirectOutput(console.toFile())
                    .start();
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void install(Path built, Path gpu, Path folder) throws IOException {
        for (Path library :
                List.of(NativeBuild.file(built, NativeBuild.FACADE), NativeBuild.file(built, "verbs"), gpu)) {
            Files.copy(library, folder.resolve(library.getFileName()));
        }
    }

    private static String rank(int index, Path libraries, Map<String, String> environment) {
        List<String> command = NativeRank.command().command();
        command.add(command.indexOf("-cp"), "-Dtwin.native=" + libraries);
        environment.forEach((name, value) -> command.add(0, name + "=" + value));
        return "env " + RankAgent.INDEX + "=" + index + " "
                + command.stream().map(word -> "'" + word + "'").collect(Collectors.joining(" ")) + " &\n";
    }

    @AfterAll
    static void powerOff() {
        if (group != null) {
            group.close();
        }
        if (guest != null) {
            guest.destroyForcibly().onExit().join();
        }
    }

    /** Soft-RoCE devices of one host reach only themselves. */
    private static DeviceRequirements on(String hca, String gidIndex) {
        return new DeviceRequirements(
                Optional.empty(),
                new IbVariables(Map.of(IbVariables.HCA, hca, IbVariables.TC, "106", IbVariables.GID_INDEX, gidIndex)),
                NicRequirements.NEAREST);
    }

    private static Engine engine(DeviceRequirements requirements) {
        return new NicEngine(group, new Procedure(NicTransport.VERBS, 1, Cases.PATIENT), requirements);
    }

    @Test
    void runsEveryWorkload() {
        for (String words : Cases.OF_TWO_RANKS) {
            Row row = Cases.assertRuns(engine(on("rxe0", "").onRail(0)), words)
                    .rows()
                    .get(0);
            assertThat(row.cells()).containsEntry("doorbell_mode", "chained").containsKey("retransmits");
        }
    }

    @Test
    void aDroppedEmptyPutHangs() {
        Cases.assertDroppedPutHangs(new NicEngine(
                group,
                new Procedure(NicTransport.VERBS, 1, Duration.ofSeconds(5)),
                on("rxe0", "").onRail(0)));
    }

    @Test
    void usesEveryNicOfARank() {
        Outcome outcome = Cases.assertRuns(
                engine(on("", "")),
                "loopback.yaml workload.bytes=8KiB workload.rounds=1 workload.contexts=2 cluster.nics_per_gpu=2");
        assertThat(cells(outcome, "port")).containsOnly("guest rxe0:1", "guest rxe1:1");
    }

    @Test
    void keepsBuffersInGpuMemory() {
        DeviceRequirements gpu =
                new DeviceRequirements(Optional.of(BackEnd.CUDA), on("rxe0", "").variables(), 0);
        Outcome outcome = Cases.assertRuns(
                engine(gpu), "collective.yaml cluster.gpus_per_node=1 workload.bytes=64KiB workload.dtype=fp32");
        assertThat(outcome.rows().get(0).cells()).containsEntry("workload.memory", "gpu");
        assertThat(outcome.notes().get(0)).contains("with peer memory");
    }

    @Test
    void refusesAnotherProfileAndAnEmptyGid() {
        assertThatThrownBy(() -> engine(on("rxe0", "")).evaluate(Cases.plan(POLLARA)))
                .hasMessageContaining("cluster.nic.family is ionic there, but software here");
        assertThatThrownBy(() -> engine(on("rxe0", "9")).evaluate(Cases.plan("loopback.yaml")))
                .hasMessageContaining("GID 9");
    }

    @Test
    void anArmThatBindsIsRefusedWithoutLibionic() {
        Engine engine = engine(on("", ""));
        String refusal =
                catchThrowable(() -> engine.evaluate(Cases.plan(POLLARA))).getMessage();
        assertThat(refusal).contains("--set cluster.nic.port_rate=");
        String pollara = POLLARA + refusal.substring(refusal.lastIndexOf(' '));
        assertThatThrownBy(() -> engine.evaluate(Cases.plan(pollara)))
                .isInstanceOf(HostException.class)
                .hasMessageContaining("needs libionic");
        Cases.assertRuns(engine, pollara + " env.NCCL_NET=IB");
    }

    private static List<String> cells(Outcome outcome, String column) {
        return outcome.telemetry().counters().stream()
                .flatMap(row -> row.find(Column.text(column)).stream())
                .toList();
    }
}
