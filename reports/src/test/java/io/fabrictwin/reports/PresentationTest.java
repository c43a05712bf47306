package io.fabrictwin.reports;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.section.Verdicts;
import io.fabrictwin.reports.text.ShortNames;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.validation.predict.Predictions;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a presenter would be caught out by. */
class PresentationTest {
    private static final String GIN =
            "cluster: {profile: mi355x-pollara, nodes: 2, gpus_per_node: 1}\nworkload: {kind: gin-put, bytes: 4MiB}\n";

    private static Run simulated(String yaml, String... assignments) {
        return Runs.of(Study.parse(yaml, Path.of("s.yaml")).with(assignments), new Simulator());
    }

    private static String texts(Report report, String figure) {
        Labels.assertLegible(Runs.figure(report, figure));
        return String.join("\n", Labels.texts(Runs.figure(report, figure)));
    }

    @Test
    void eachCauseOfAHangHasItsOwnDiagram() {
        List<Verdicts.Case> cases =
                Report.of(List.of(Runs.checked("efa-doorbell"))).findings();
        assertThat(cases).hasSize(2);
        assertThat(cases)
                .filteredOn(each -> each.points().contains("post, flush"))
                .singleElement()
                .satisfies(each -> assertThat(each.finding().steps().toString())
                        .contains("flushes")
                        .doesNotContain("dropped"));
    }

    @Test
    void aMergeNamesEveryDifference() {
        Report report = Report.of(List.of(
                simulated(GIN),
                simulated(GIN, "cluster.nodes=4", "workload.contexts=2", "cluster.nic.port_rate=200Gb/s")));
        assertThat(report.conclusion().get(0)).contains("nodes = 4", "contexts = 2", "port_rate = 200Gb/s");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMeasuredTableCountsOnceInEitherOrder(boolean slowFirst) {
        Run good = simulated(GIN);
        Run slow = simulated(GIN, "cluster.nic.port_rate=100Gb/s");
        Run measured = Runs.madeUp(
                "imported",
                List.of(Runs.point("default", 4 << 20, good.rows().get(0).get(Columns.TIME_US) / 1.02)));
        assertThat(Report.of(slowFirst ? List.of(slow, good, measured) : List.of(good, slow, measured))
                        .conclusion())
                .anyMatch(sentence ->
                        sentence.contains("1 point: median error 2.0%, worst 2.0%, for “port_rate = 400Gb/s”"));
    }

    @Test
    void onlyWhatEveryRowHasIsTheSameThroughout() {
        Row timed = Row.EMPTY.with(Columns.TIME_US, 1.0).with(Columns.RANKS, 2L);
        Run run = Runs.madeUp(
                "sim",
                List.of(
                        Runs.point(Row.EMPTY.with(Columns.ARM, "a"), timed.with(Columns.BACKEND, "efa")),
                        Runs.point(Row.EMPTY.with(Columns.ARM, "b"), timed)));
        assertThat(Report.of(List.of(run)).document().sections())
                .flatExtracting(Section::blocks)
                .contains(new Content.Paragraph("The same throughout: ranks 2."));
    }

    @Property(tries = 12, seed = "3")
    void theWinnerIsOnTheChartAmongManyArms(@ForAll long seed) {
        Random random = new Random(seed);
        int winner = random.nextInt(40);
        int sizes = 1 + random.nextInt(2);
        List<PointResult> points = IntStream.range(0, 40 * sizes)
                .mapToObj(i ->
                        Runs.point("arm" + i / sizes + ".", 1024L << (i % sizes), i / sizes == winner ? 1 : 10 + i))
                .toList();
        assertThat(texts(Report.of(List.of(Runs.madeUp("sim", points))), "time"))
                .contains("arm" + winner + ".");
    }

    @Test
    void equalCurvesAreDrawnOnceAndSaidToTie() {
        List<PointResult> points = Stream.of("a", "b", "best", "c")
                .flatMap(arm -> Stream.of(1, 2)
                        .map(size -> Runs.point(arm, 1024L * size, size * (arm.equals("best") ? 5 : 10))))
                .toList();
        Report report = Report.of(List.of(Runs.madeUp("sim", points)));
        assertThat(texts(report, "time")).contains("a; b; c (equal)", "best");
        assertThat(report.conclusion()).contains("“a”, “b” and “c” tie: their times are within 0.5% at every point.");
    }

    @Test
    void longNamesKeepWhatTellsThemApart() {
        String name = "AITER one-stage kernel, guard = %s, allocator reuse, bf16, as on main today";
        Report report = Report.of(List.of(Runs.madeUp(
                "sim",
                Stream.of("none", "end-sync", "hold")
                        .map(guard -> Runs.point(name.formatted(guard), 8, guard.length()))
                        .toList())));
        assertThat(texts(report, "time")).contains("…guard = none…", "…guard = end-sync…", "…guard = hold…");
        assertThat(ShortNames.of(List.of("x".repeat(50) + 1 + "y".repeat(50), "x".repeat(50) + 2 + "y".repeat(50)), 40))
                .doesNotHaveDuplicates();
    }

    @Test
    void theCriticalPathOfOnePutIsItsLatencyAndItsTimeOnThePort() {
        Report report = Report.of(List.of(simulated("""
                cluster: {profile: ideal, nodes: 2, nic: {port_rate: 1GB/s, latency: 250us}}
                workload:
                  kind: program
                  buffers: {data: 750kB}
                  lanes: [{rank: 0, ops: [{put: {to: 1, from: data, signal: s}}]}, {rank: 1, ops: [{wait: {signal: s}}]}]
                """)));
        assertThat(texts(report, "critical-path")).contains("port 75%", "latency 25%");
        assertThat(texts(report, "utilisation")).contains("node0/nic0/");
        assertThat(report.conclusion()).anyMatch(sentence -> sentence.contains("75% of the critical path is port"));
    }

    @Test
    void theTimelineReachesTheEndAndSaysWhatItLeavesOut() {
        Run run = simulated(
                "cluster: {profile: ideal, nodes: 16}\nworkload: {kind: collective, bytes: 64MiB}\nenv: {NCCL_ALGO: Ring}");
        double time = run.rows().get(0).get(Columns.TIME_US);
        assertThat(run.points().get(0).outcome().telemetry().timeline().stream()
                        .mapToDouble(Telemetry.Span::endUs)
                        .max()
                        .orElse(0))
                .isBetween(0.99 * time, 1.01 * time);
        assertThat(texts(Report.of(List.of(run)), "timeline")).containsPattern("not shown: .*other ranks");
    }

    @Test
    void theFabricShowsItsBusiestLinkAndWhatWasSentAgain() {
        Report report = Report.of(List.of(simulated(
                GIN,
                "cluster.nodes=8",
                "workload.pattern=all-pairs",
                "cluster.network={topology: fat-tree, nodes_per_leaf: 4, routing: hash}",
                "cluster.faults=[{link: leaf1/uplink2, rate: 5%}, {nic: node0/nic0, loss: 1%}]")));
        assertThat(texts(report, "fabric")).containsPattern("leaf1\nuplink2: \\d\\d+%");
        assertThat(report.document().sections().toString())
                .contains("Queues, pauses and retransmissions", "node0/nic0/port");
    }

    @Test
    void aPossibleVictimOfPfcHasItsRange() {
        Row victim = Row.EMPTY
                .with(Telemetry.RESOURCE, "rank1/rank9")
                .with(Telemetry.FAIR_US, 20.0)
                .with(Telemetry.WORST_US, 160.0);
        Outcome outcome = new Outcome(
                List.of(Row.EMPTY.with(Columns.TIME_US, 20.0)),
                List.of(),
                List.of(),
                new Telemetry(List.of(victim), List.of(), List.of(), List.of()),
                List.of());
        Report report = Report.of(List.of(Runs.madeUp("sim", List.of(new PointResult(Row.EMPTY, "", outcome)))));
        assertThat(report.document().sections().toString())
                .containsSubsequence("possible victims", "rank1/rank9", "20 µs", "160 µs");
    }

    @Test
    void theSecondSentenceGivesTheExpectedErrorAndTheFittedArms() {
        Row bounded = Row.EMPTY
                .with(Columns.TIME_US, 100.0)
                .with(Columns.TIME_US_LOW, 96.0)
                .with(Columns.TIME_US_HIGH, 104.0);
        Run run = Runs.madeUp(
                "sim",
                List.of(
                        Runs.point(Row.EMPTY.with(Columns.ARM, "old"), bounded.with(Columns.FITTED_TO, "a.csv")),
                        Runs.point(Row.EMPTY.with(Columns.ARM, "new"), bounded)));
        assertThat(Report.of(List.of(run)).conclusion().get(1))
                .isEqualTo(
                        "The expected error of these times is ±4.0% (a 95% interval). The profile was fitted to “old” (a.csv); “new” is a prediction.");
    }

    @Test
    void anArmFittedToOneMeasurementHasNoKnownErrorButIsNamed() {
        Row row = Row.EMPTY
                .with(Columns.TIME_US, 100.0)
                .with(Columns.EXTRAPOLATED, Predictions.ONE_MEASUREMENT)
                .with(Columns.FITTED_TO, "step.csv");
        Run run = Runs.madeUp(
                "sim",
                List.of(
                        Runs.point(Row.EMPTY.with(Columns.ARM, "old"), row),
                        Runs.point(Row.EMPTY.with(Columns.ARM, "new"), row.with(Columns.FITTED_TO, ""))));
        assertThat(Report.of(List.of(run)).conclusion().get(1))
                .isEqualTo("The error of these times is not known, because the calibration had only one measurement."
                        + " The profile was fitted to “old” (step.csv); “new” is a prediction.");
    }

    @Test
    void aWideIntervalIsGivenByItsTwoEnds() {
        Row row = Row.EMPTY
                .with(Columns.TIME_US, 100.0)
                .with(Columns.TIME_US_LOW, 40.0)
                .with(Columns.TIME_US_HIGH, 250.0);
        Run run = Runs.madeUp("sim", List.of(Runs.point(Row.EMPTY.with(Columns.ARM, "a"), row)));
        assertThat(Report.of(List.of(run)).conclusion().get(1))
                .startsWith(
                        "The expected error of these times is large. At worst, the real time may be 60% shorter or 150% longer");
    }
}
