package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Checker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The case of AITER's closing barrier: its verdicts, its published latencies, and the closed forms behind them. */
class CustomCollectivesTest {
    private static final Study STUDY = Study.load(Cli.example("custom-collectives.yaml"));
    private static final Study CALLERS = Study.load(Cli.example("hold-inputs-unsafe.yaml"));

    private static List<Row> rows(Study study, String arm, Engine engine) {
        return study.onlyArms(List.of(arm)).points().stream()
                .map(point -> point.evaluate(engine).outcome().rows().get(0))
                .toList();
    }

    private static List<Status> statuses(Study study, String arm, Engine engine) {
        return rows(study, arm, engine).stream()
                .map(row -> row.get(Columns.STATUS))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "no-guard, allocator, RACE", "end-sync, allocator, OK", "hold-inputs, allocator, OK",
        "end-sync, in-place, OK", "hold-inputs, in-place, RACE", "no-guard, read-only, OK"
    })
    void theCheckerAndAStragglerAgreeOnEachGuard(String arm, String reuse, Status expected) {
        Study study = STUDY.with("workload.input_reuse=" + reuse);

        assertThat(statuses(study, arm, new Checker())).containsExactly(expected, expected, expected);
        assertThat(statuses(study.with("workload.straggler.delay=50us"), arm, new Simulator()))
                .containsExactly(expected, expected, expected);
    }

    @ParameterizedTest
    @CsvSource({
        "registered, OK",
        "staged, RACE",
        "in-place, RACE",
        "graph-of-1, RACE",
        "graph-of-2, OK",
        "graph-of-3, RACE",
        "abrupt-close, RACE"
    })
    void holdingProtectsOnlySomeCallersAndTheBarrierAll(String caller, Status held) {
        assertThat(statuses(CALLERS, caller, new Checker())).containsExactly(held, Status.OK);
        assertThat(statuses(CALLERS.with("workload.straggler.delay=50us"), caller, new Simulator()))
                .containsExactly(held, Status.OK);
    }

    @Test
    void theNinePublishedLatenciesAreWithinTenPercent(@TempDir Path folder) {
        Cli.run(
                        "validate",
                        Cli.example("custom-collectives.yaml"),
                        "--measured",
                        Cli.example("measured/custom-collectives.csv"),
                        "--tolerance",
                        "10%",
                        "--out",
                        folder)
                .exited(0);

        assertThat(Cli.table(folder.resolve("validation.csv"))).hasSize(9).allSatisfy(row -> assertThat(row.get("role"))
                .isEqualTo(row.get("arm").equals("hold-inputs") ? "predicted" : "fitted"));
    }

    @Test
    void theProfileOfTwoAndFourRanksOnAnH100PredictsEight(@TempDir Path folder) {
        Cli.run(
                        "validate",
                        Cli.example("gpu/latency.yaml"),
                        "--measured",
                        Cli.ROOT.resolve("validation/measured/h100-streams/latency.csv"),
                        "--set",
                        "cluster.gpus_per_node=8",
                        "--set",
                        "workload.rounds=3",
                        "--tolerance",
                        "15%",
                        "--out",
                        folder)
                .exited(0);

        List<Map<String, String>> rows = Cli.table(folder.resolve("validation.csv"));
        assertThat(rows).hasSize(16).allSatisfy(row -> assertThat(row).containsEntry("role", "predicted"));
        Map<String, Double> barrierErrors = rows.stream()
                .filter(row -> row.get("bytes").equals("28672"))
                .collect(Collectors.groupingBy(
                        row -> row.get("arm"),
                        Collectors.summingDouble(
                                row -> (row.get("policy.input_guard").equals("none") ? -1 : 1)
                                        * (Double.parseDouble(row.get("simulated_time_us"))
                                                - Double.parseDouble(row.get("measured_time_us"))))));
        assertThat(barrierErrors.values()).hasSize(4).allSatisfy(micros -> assertThat(micros)
                .isBetween(-0.5, 0.5));
    }

    /** Eight ranks in a mesh of 50 GB/s links, with 1 us a trip and 0.5 us more a barrier. */
    @ParameterizedTest
    @CsvSource({
        "all-gather, auto, none, 1, 1, 0.125",
        "reduce-scatter, auto, end-sync, 2, 1, 0.125",
        "all-reduce, one-stage, hold-inputs, 1, 1, 1",
        "all-reduce, two-stage, none, 2, 2, 0.25"
    })
    void aCallIsItsBarriersItsRoundTripsAndItsBytesOnOneLink(
            String op, String algorithm, String guard, int barriers, int reads, double share) {
        long bytes = 8 * 80 * 4096;
        Study study = STUDY.with(
                "cluster.profile=ideal",
                "cluster.gpus_per_node=8",
                "cluster.interconnect.kind=xgmi",
                "cluster.interconnect.rate=50GB/s",
                "cluster.interconnect.latency=1us",
                "cluster.kernels.barrier_cost=0.5us",
                "workload.bytes=" + bytes,
                "workload.op=" + op,
                "workload.algorithm=" + algorithm,
                "policy.input_guard=" + guard);

        Row row = rows(study, "no-guard", new Simulator()).get(0);

        assertThat(row.get(Columns.TIME_US))
                .isCloseTo(1.5 * barriers + 2 * reads + share * bytes / 50e3, withinPercentage(0.1));
        assertThat(row.get(Columns.WIRE_BYTES)).isEqualTo((long) (8 * 7 * share * bytes));
    }

    @Test
    void ranksOnOneGpuShareItsMemoryAndItsDispatcher() {
        Study study = STUDY.with(
                "cluster.profile=ideal",
                "cluster.gpus_per_node=4",
                "cluster.gpu.shared=true",
                "cluster.gpu.memory_rate=1TB/s",
                "cluster.kernels.dispatch_cost=1us",
                "workload.op=all-reduce",
                "workload.input_reuse=read-only",
                "workload.bytes=1000000");

        // Each of four ranks reads four inputs and writes one output.
        assertThat(rows(study, "end-sync", new Simulator()).get(0).get(Columns.TIME_US))
                .isCloseTo(3 + 4 * 5.0, withinPercentage(0.1));
    }
}
