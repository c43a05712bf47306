package io.fabrictwin.exec.explore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.exec.sweep.Progress;
import io.fabrictwin.exec.sweep.Sweep;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.analysis.Exploration.Lever;
import io.fabrictwin.sim.Simulator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ExploreTest {
    private static final Study GIN = Study.load(Cli.example("gin-udma.yaml")).with("cluster.gpus_per_node=1");
    private static final Objective TIME = new Objective("time_us");

    @TempDir
    Path out;

    @ParameterizedTest
    @CsvSource({"allocator, hold-inputs", "in-place, end-sync"})
    void theFastestSafeGuardWins(String reuse, String winner) {
        Cli ran = Cli.run(
                        "explore",
                        Cli.example("custom-collectives.yaml"),
                        "--minimize",
                        "time_us",
                        "--out",
                        out,
                        "--set",
                        "workload.input_reuse=" + reuse)
                .exited(1);
        List<Map<String, String>> rows = Cli.table(out.resolve("results.csv"));
        assertThat(rows.get(0)).containsEntry("arm", winner).containsEntry("verdict", "proved safe");
        assertThat(rows.get(rows.size() - 1)).containsEntry("status", "race");
        assertThat(ran.out()).contains("Assumed:");
        assertThat(out.resolve("report.html")).content().contains("The best safe choice is “" + winner);
    }

    @Test
    void anUnknownColumnIsRefusedWithTheNearest() {
        assertThat(Cli.run("explore", Cli.example("ring.yaml"), "--minimize", "time_ms", "--out", out)
                        .exited(2)
                        .err())
                .contains("time_us");
        assertThat(out.resolve("results.csv")).doesNotExist();
    }

    private static PolicySearch.Ranked search(Study study, int checks, Function<Point, Status> verdict) {
        Function<List<Point>, List<PointResult>> checker = points -> points.stream()
                .map(point -> new PointResult(
                        point.coordinates(),
                        point.label(),
                        new Outcome(
                                List.of(Row.EMPTY.with(Columns.STATUS, verdict.apply(point))),
                                List.of(),
                                List.of(),
                                Telemetry.NONE,
                                List.of())))
                .toList();
        return new PolicySearch(TIME, checker, checks)
                .rank(study.points(), simulating().run(study.points()));
    }

    private static Sweep simulating() {
        return new Sweep(point -> point.evaluate(new Simulator()), 2, Progress.SILENT);
    }

    @ParameterizedTest
    @EnumSource(names = {"UNKNOWN", "HANG", "RACE"})
    void aFasterCandidateThatIsNotProvedNeverWins(Status status) {
        var ranked = search(GIN, 5, point -> point.arm().endsWith("new") ? status : Status.OK);
        assertThat(ranked.winner().orElseThrow().label()).isEqualTo("ib-cast-old, workload.bytes=4MiB");
        assertThat(ranked.points().get(0).label()).isEqualTo("ib-cast-old, workload.bytes=4MiB");
    }

    @Test
    void nothingWinsOnceTheChecksRunOut() {
        assertThat(search(GIN, 2, point -> point.arm().endsWith("new") ? Status.RACE : Status.OK)
                        .winner())
                .isEmpty();
    }

    @Test
    void aLargeSweepChecksOnlyTheBestOfEachSize() {
        List<String> checked = new ArrayList<>();
        search(GIN, 11, point -> {
            checked.add(point.arm());
            return Status.OK;
        });
        assertThat(checked).containsExactly("default-new", "default-new", "default-new");
    }

    @ParameterizedTest
    @CsvSource({"ib-cast-old, cluster.nic.pipeline_rate, 20", "ib-cast-new, cluster.nic.port_rate, 12.5"})
    void theBestLeverIsTheBottleneck(String arm, String parameter, double gain) {
        // A faster port gains only until PCIe binds: from 49 GB/s to 56.
        Point point =
                GIN.onlyArms(List.of(arm)).with("workload.bytes=8GiB").points().get(0);
        Lever best = Levers.of(point, point.evaluate(new Simulator()), TIME, simulating())
                .get(0);
        assertThat(best.parameter()).isEqualTo(parameter);
        assertThat(best.gainPercent()).isCloseTo(gain, within(0.1));
    }

    @Test
    void aPolicyThatHangsOnAnotherEndingCannotWin() {
        Cli ran = Cli.run("explore", Cli.example("efa-doorbell.yaml"), "--out", out)
                .exited(1);
        List<Map<String, String>> rows = Cli.table(out.resolve("results.csv"));
        assertThat(rows.subList(0, 3))
                .allSatisfy(
                        row -> assertThat(row).containsEntry("arm", "both").containsEntry("verdict", "proved safe"));
        assertThat(rows)
                .filteredOn(row -> "post".equals(row.get("arm")) && "ok".equals(row.get("status")))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row)
                        .containsEntry("verdict", "unsafe elsewhere")
                        .containsEntry("fails_at", "hang in “post, workload.ending=flush”"));
        assertThat(ran.out()).contains("The best safe choice is “both”", "“post” hangs at ending = flush");
    }

    @ParameterizedTest
    @EnumSource(names = {"UNKNOWN", "RACE"})
    void aFaultThatOnlyTheCheckerFindsAtTheSlowestPointRulesOutThePolicy(Status status) {
        var ranked = search(
                GIN, 5, point -> point.arm().endsWith("new") && point.label().endsWith("64MiB") ? status : Status.OK);
        assertThat(ranked.winner().orElseThrow().arm()).isEqualTo("ib-cast-old");
    }

    @Test
    void eachValueOfASweptPolicyKeyIsAPolicyOfItsOwn() {
        Study study = GIN.onlyArms(List.of("ib-cast-new")).with("policy.channel_ids=[per-context,shared-zero]");
        var ranked = search(study, 2, point -> point.label().matches(".*64MiB.*per-context") ? Status.HANG : Status.OK);
        assertThat(ranked.winner().orElseThrow().label()).endsWith("shared-zero");
    }
}
