package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.hardware.EmulatedGpu;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.rank.NicRequirements;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** rdma-core's real libionic, over the software NIC: two nodes of two GPUs, whose four NICs are on two rails. */
class SoftIonicTest {
    private static final String GIN = "gin-udma.yaml cluster.gpus_per_node=2 workload.rounds=2 workload.bytes=64KiB ";

    private static SoftNic host;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        host = new SoftNic("ionic", 4, SoftNic.NEWEST, folder).start(4, EmulatedGpu.jvmOption());
    }

    @AfterAll
    static void end() {
        if (host != null) {
            host.close();
        }
    }

    @Test
    void runsEveryWorkloadInRegionsThatAreSmallerThanItsBuffers() throws Exception {
        host.set("max_region=16384 reported_region=20000 jitter_us=100");
        Cases.all()
                .forEach(words ->
                        Cases.assertRuns(host.engine(Cases.PATIENT, DeviceRequirements.NONE.onRail(0)), words));
    }

    @Test
    void theUdmaStudyKeepsToItsRailsAndLandsOnTheModelledPipelines() throws Exception {
        List<Point> points = Study.load(Cases.ROOT.resolve("examples/gin-udma.yaml"))
                .with("policy.poster=executor", "cluster.gpus_per_node=2", "workload.rounds=2", "workload.bytes=64KiB")
                .points();
        StringBuilder senders = new StringBuilder();
        for (Point point : points) {
            Outcome outcome = host.set("rails=2").engine().evaluate(point.plan());
            assertThat(outcome.status()).isEqualTo(Status.OK);
            // Rank i has NIC i. Spares are never connected, and the barrier's queue pairs come last.
            List<SoftNic.Logged> made = Stream.of(0, 1, 2, 3)
                    .flatMap(nic -> log().filter(pair -> pair.nic() == nic && pair.peerNic() >= 0)
                            .limit(8))
                    .toList();
            assertThat(made)
                    .extracting(pair -> (long) pair.pipeline())
                    .as(point.label())
                    .isEqualTo(outcome.telemetry().counters().stream()
                            .flatMap(row -> row.find(Column.count("modelled_pipeline")).stream())
                            .toList());
            made.stream()
                    .filter(pair -> pair.nic() == 0 && pair.wqes() > 0)
                    .forEach(pair -> senders.append(pair.pipeline()));
            senders.append(' ');
        }
        assertThat(senders).hasToString("0000 0101 0000 0101 ");
    }

    private static Stream<SoftNic.Logged> log() {
        return host.log().stream().sorted(Comparator.comparing(SoftNic.Logged::serial));
    }

    @Test
    void aPlanThatCrossesIsolatedRailsIsToldSo() throws Exception {
        host.set("rails=2");
        assertThatThrownBy(() -> host.engine().evaluate(Cases.plan(GIN + "workload.pattern=all-pairs")))
                .isInstanceOf(HostException.class)
                .hasMessageContainingAll("retry counter exceeded", "another rail");
    }

    @Test
    void aFailedCompletionNamesItsCause() throws Exception {
        host.set("fail=5");
        assertThatThrownBy(() -> host.engine().evaluate(Cases.plan(GIN)))
                .hasMessageMatching(
                        "rank \\d on .*: a transfer with rank \\d failed on ionic_\\d: remote access error.*");
    }

    @Test
    void aPathThatNeverAnswersIsAnErrorAndNoHang() throws Exception {
        Engine engine = host.set("delay_us=600000000").engine(Duration.ofSeconds(1), DeviceRequirements.NONE);
        assertThatThrownBy(() -> engine.evaluate(Cases.plan(GIN + "cluster.gpus_per_node=1")))
                .isInstanceOf(HostException.class)
                .hasMessageMatching("rank \\d on .*: a transfer with rank \\d did not complete within the timeout.*");
    }

    @Test
    void signalsToAHostThreadWaitForAReadBackFromTheGpu() throws Exception {
        DeviceRequirements onGpu =
                new DeviceRequirements(Optional.of(BackEnd.CUDA), IbVariables.NONE, NicRequirements.NEAREST);
        Cases.assertRuns(host.set("").engine(Cases.PATIENT, onGpu), GIN + "cluster.gpus_per_node=1");
        assertThat(log().filter(pair -> pair.reads() > 0)).hasSize(2).allMatch(pair -> pair.peerNic() == pair.nic());
    }

    @Test
    void ncclsVariablesReachTheDriverAndTheirAbsenceIsNoted() throws Exception {
        assertThat(Cases.assertRuns(host.set("").engine(), GIN).notes()).contains(IbVariables.DEFAULT_QUEUE_WARNING);
        assertThat(paths()).containsOnly(List.of(0, 0, 20, 7));
        IbVariables variables = new IbVariables(Map.of(
                IbVariables.TC, "104", IbVariables.SL, "3", IbVariables.TIMEOUT, "22", IbVariables.RETRY_CNT, "5"));
        Outcome outcome = Cases.assertRuns(
                host.set("")
                        .engine(
                                Cases.PATIENT,
                                new DeviceRequirements(Optional.empty(), variables, NicRequirements.NEAREST)),
                GIN);
        assertThat(outcome.notes()).doesNotContain(IbVariables.DEFAULT_QUEUE_WARNING);
        assertThat(paths()).containsOnly(List.of(104, 3, 22, 5));
    }

    private static List<List<Integer>> paths() {
        return log().filter(pair -> pair.peerNic() >= 0)
                .map(SoftNic.Logged::classLevelTimeoutRetries)
                .toList();
    }

    @Test
    void onlyIbCastsQueuePairsTakeRcclsOptionsAndOnlyFromAmdsLibrary() throws Exception {
        String cast = GIN + "env.NCCL_NET=IB-CAST cluster.gpus_per_node=1 workload.contexts=1";
        assertThat(Cases.assertRuns(host.set("").engine(), cast).notes().get(0))
                .contains("without RCCL's queue-pair options");
        try (SoftNic amd = new SoftNic("ionic", 2, SoftNic.NEWEST, folder)) {
            Path library = Cases.compile("amd_ionic.c", folder.resolve("amd.so"));
            amd.environment().merge("LD_PRELOAD", ":" + library, String::concat);
            Cases.assertRuns(amd.start(2).engine(), cast + " env.NCCL_NET=IB");
            assertThat(folder.resolve("options")).doesNotExist();
            assertThat(Cases.assertRuns(amd.engine(), cast).notes().get(0)).contains("and RCCL's queue-pair options");
            assertThat(Files.readAllLines(folder.resolve("options")))
                    .containsExactlyInAnyOrder("0x70000 0 1", "0x70000 0 1", "0x50000 0 1", "0x50000 0 1");
        }
    }
}
