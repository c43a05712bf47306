package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.hardware.EmulatedGpu;
import io.fabrictwin.hardware.Needs;
import io.fabrictwin.hardware.SmallPlans;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.rank.NicRequirements;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.check.Checker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Kernels and NICs together: a process for each rank, each with an emulated GPU. native/gpu-tests does it on a real one. */
class KernelLanesTest {
    private static final String KERNELS = " policy.poster=kernels";

    private static RankGroup shm;

    @BeforeAll
    static void start() {
        Needs.backEnd(BackEnd.LIBFABRIC);
        shm = Cases.group(4, List.of(EmulatedGpu.jvmOption()), Map.of());
    }

    @AfterAll
    static void end() {
        if (shm != null) {
            shm.close();
        }
    }

    private static Engine engine(RankGroup group, NicTransport transport, Duration timeout, DeviceRequirements needs) {
        return new NicEngine(group, new Procedure(transport, 1, timeout).inKernels(BackEnd.CUDA), needs);
    }

    private static Engine onShm(Duration timeout) {
        return engine(shm, NicTransport.SHM, timeout, DeviceRequirements.NONE);
    }

    static Stream<String> cases() {
        return Stream.concat(
                Cases.all(),
                Stream.of(
                        "gin-udma.yaml cluster.gpus_per_node=1 workload.rounds=1 workload.bytes=9000 workload.puts=9"
                                + " env.NCCL_GIN_PROXY_QUEUE_SIZE=2",
                        "efa-doorbell.yaml policy.posting=proxy workload.puts=5000 workload.bytes=8 workload.rounds=1"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void runsEveryWorkloadThroughRingsAndAProxy(String words) {
        Row row = Cases.assertRuns(onShm(Cases.PATIENT), words + KERNELS).rows().get(0);

        assertThat(row.cells())
                .containsEntry("kernel", "interpreter")
                .containsEntry("posted_by", "proxy")
                .containsEntry("wrong_elements", "0");
    }

    @Test
    void oneKernelSumsInSeveralTypes() {
        Outcome outcome = onShm(Cases.PATIENT).evaluate(SmallPlans.step(KERNELS.strip()));

        assertThat(outcome.findings()).isEmpty();
        assertThat(outcome.rows().get(0).get(Repeats.CHECKED_BYTES)).isPositive();
    }

    @Test
    void aDroppedEmptyPutHangsAndTheNextPlanStillRuns() {
        Cases.assertDroppedPutHangs(onShm(Duration.ofSeconds(1)));
        Cases.assertRuns(onShm(Cases.PATIENT), "programs/empty-put-posted.ok.yaml" + KERNELS);
    }

    @Test
    void aSourceOverwrittenBeforeItsDoorbellIsARace() {
        Plan plan = Cases.plan("programs/flush-leaves-source-unread.race.yaml" + KERNELS);

        assertThat(onShm(Cases.PATIENT).evaluate(plan).status()).isEqualTo(Status.RACE);
    }

    @Test
    void blocksThatWriteEfasOwnWqesGiveTheCheckersVerdicts(@TempDir Path folder) throws Exception {
        try (SoftNic host = new SoftNic("efa", 4, SoftNic.NEWEST, folder)) {
            host.set("poll=1 jitter_us=50").start(2, EmulatedGpu.jvmOption());
            Engine engine = engine(host.group(), NicTransport.EFA, Duration.ofSeconds(1), DeviceRequirements.NONE);
            List<Point> points = Study.load(Cases.ROOT.resolve("examples/efa-doorbell.yaml"))
                    .with(KERNELS.strip())
                    .points();
            assertThat(points).hasSize(12);
            for (Point point : points) {
                Outcome outcome = engine.evaluate(point.plan());

                assertThat(outcome.status())
                        .as(point.label())
                        .isEqualTo(new Checker().evaluate(point.plan()).status());
                assertThat(outcome.rows().get(0).cells())
                        .containsEntry("posted_from", "gpu")
                        .containsEntry("wrong_bytes", "0");
            }

            // Several laps of the queue and of its completions, from lanes that meet at the doorbell.
            Cases.assertRuns(
                    engine(host.group(), NicTransport.EFA, Cases.PATIENT, DeviceRequirements.NONE),
                    "efa-doorbell.yaml policy.empty_put=post workload.puts=1500 workload.bytes=64 workload.posting_lanes=3"
                            + KERNELS);
        }
    }

    @Test
    void ionicsAtomicsRaiseFlagsInGpuMemory(@TempDir Path folder) throws Exception {
        try (SoftNic host = new SoftNic("ionic", 4, SoftNic.NEWEST, folder)) {
            host.set("rails=2").start(4, EmulatedGpu.jvmOption());
            DeviceRequirements onGpu =
                    new DeviceRequirements(Optional.of(BackEnd.CUDA), IbVariables.NONE, NicRequirements.NEAREST);
            Engine engine = engine(host.group(), NicTransport.VERBS, Cases.PATIENT, onGpu);

            Row row = Cases.assertRuns(
                            engine,
                            "gin-udma.yaml cluster.gpus_per_node=2 workload.rounds=2 workload.bytes=64KiB"
                                    + " env.NCCL_NET=IB-CAST policy.channel_ids=per-context" + KERNELS)
                    .rows()
                    .get(0);
            assertThat(row.cells()).containsEntry("workload.memory", "gpu").containsEntry("pipeline_policy", "applied");
            assertThat(row.get(Repeats.CHECKED_BYTES)).isEqualTo(3 * row.get(Columns.WIRE_BYTES));

            Cases.assertRuns(
                    engine,
                    "collective.yaml cluster.profile=mi355x-pollara cluster.gpus_per_node=2 workload.rounds=2"
                            + " workload.bytes=100KiB env.NCCL_ALGO=Tree" + KERNELS);
        }
    }
}
