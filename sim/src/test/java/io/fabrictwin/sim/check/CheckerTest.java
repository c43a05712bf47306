package io.fabrictwin.sim.check;

import static io.fabrictwin.model.result.Status.HANG;
import static io.fabrictwin.model.result.Status.OK;
import static io.fabrictwin.model.result.Status.RACE;
import static io.fabrictwin.model.result.Status.UNKNOWN;
import static io.fabrictwin.sim.check.Programs.EFA;
import static io.fabrictwin.sim.check.Programs.NODE;
import static io.fabrictwin.sim.check.Programs.RC;
import static io.fabrictwin.sim.check.Programs.check;
import static io.fabrictwin.sim.check.Programs.example;
import static io.fabrictwin.sim.check.Programs.plan;
import static io.fabrictwin.sim.check.Programs.study;
import static io.fabrictwin.sim.check.Programs.summary;
import static io.fabrictwin.sim.check.Programs.verdict;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.unroll.LaneStep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckerTest {
    private static final String READER = "1 | wait: {signal: s}; read: y";

    /** Safe only because whichever lane posts second fills the batch, which no single order shows. */
    private static Study fillsABatch(int lanes, int nodes) {
        List<String> posters =
                new ArrayList<>(Collections.nCopies(lanes, "all | put: {to: next, signal: s, aggregate: true}"));
        posters.add("all | wait: {signal: s, count: " + lanes + "}");
        return study(EFA, posters.toArray(String[]::new)).with("cluster.nic.max_batch=2", "cluster.nodes=" + nodes);
    }

    @Test
    void everyExampleProgramHasTheVerdictInItsName() throws IOException {
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("twin.root"), "examples", "programs"))) {
            assertThat(files).hasSizeGreaterThan(10).allSatisfy(file -> {
                Status status = verdict(Study.load(file));
                assertThat(file.toString()).endsWith("." + status + ".yaml");
                assertThat(new Simulator().evaluate(plan(Study.load(file))).status())
                        .isIn(OK, status);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void bothEnginesSettleWhoShouldRing(int lanes) {
        Map<String, Set<String>> safe = Map.of(
                "drop", Set.of(),
                "post", Set.of("empty-put", "two-empty-puts"),
                "flush-rings", Set.of("flush"),
                "both", Set.of("empty-put", "two-empty-puts", "flush"));
        for (Point point : example("efa-doorbell.yaml")
                .with("workload.posting_lanes=" + lanes)
                .points()) {
            String ending = point.coordinates().get(Columns.swept("workload.ending"));
            Outcome checked = new Checker().evaluate(point.plan());
            Outcome simulated = new Simulator().evaluate(point.plan());
            assertThat(List.of(checked.status(), simulated.status()))
                    .as(point.label())
                    .containsOnly(safe.get(point.arm()).contains(ending) ? OK : HANG);
            if (checked.status() == HANG) {
                assertThat(checked.findings().get(0).summary())
                        .isEqualTo(simulated.findings().get(0).summary());
            } else if (lanes == 1) {
                assertThat(List.of(checked, simulated))
                        .extracting(outcome -> outcome.rows().get(0).get(Columns.DOORBELLS))
                        .containsOnly(ending.equals("two-empty-puts") ? 4L : 2L);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "all-reduce, Ring",
        "all-reduce, Tree",
        "all-gather, Ring",
        "reduce-scatter, Ring",
        "broadcast, Ring",
        "all-to-all, Ring"
    })
    void provesACollectiveAcrossNodes(String op, String algorithm) {
        assertThat(verdict(example("collective.yaml")
                        .with(
                                "workload.op=" + op,
                                "env.NCCL_ALGO=" + algorithm,
                                "workload.bytes=1MiB",
                                "cluster.nodes=3",
                                "cluster.gpus_per_node=2")))
                .isEqualTo(OK);
    }

    @Test
    void aCollectivesChannelsAreCheckedApart() {
        Plan plan = plan(example("collective.yaml")
                .with(
                        "env.NCCL_ALGO=Ring",
                        "workload.op=all-reduce",
                        "workload.bytes=8MiB",
                        "cluster.nodes=2",
                        "cluster.gpus_per_node=2"));
        Row row = new Checker().evaluate(plan).rows().get(0);
        assertThat(new Checker(new Bounds(row.get(Checker.OPS) / 4, 1))
                        .evaluate(plan)
                        .status())
                .isEqualTo(OK);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | wait: {signal: go}; write: y; END                     | OK
            3 | wait: {signal: go}; write: y; END                     | HANG
            2 | wait: {signal: go, count: 2}; END                     | HANG
            2 | wait: {signal: go}; write: x; END                     | RACE
            1 | wait: {signal: go}; wait: {signal: end}; write: x     | OK
            2 | put: {to: 0, signal: end, aggregate: true}            | HANG
            2 | wait: {signal: go, equals: 0}; END                    | HANG
            """)
    void aLaneThatOnlyLaunchesOthersStillCounts(int ends, String second, Status status) {
        String end = "notify: {to: self, signal: end}";
        assertThat(verdict(study(
                        RC,
                        "0 | notify: {to: self, signal: go}; wait: {signal: end, count: " + ends + "}",
                        "0 | wait: {signal: go}; write: x;" + end,
                        "0 |" + second.replace("END", end))))
                .isEqualTo(status);
    }

    @Test
    void racesAreAboutBytesNotBuffers() {
        String writer = "%d | write: {buffer: x, at: 0, offset: %d, bytes: 64}";
        assertThat(verdict(study(NODE, writer.formatted(0, 0), writer.formatted(1, 64))))
                .isEqualTo(OK);
        assertThat(summary(study(NODE, writer.formatted(0, 0), writer.formatted(1, 63))))
                .contains("x[0..64)", "x[63..127)");
    }

    @Test
    void stridedRangesMeetExactlyWhereTheirBytesDo() {
        SplittableRandom random = new SplittableRandom(1);
        List<LaneStep> steps = Programs.unrolled(plan(study(NODE, "all | write: x"))).steps;
        for (int trial = 0; trial < 20_000; trial++) {
            List<MemoryAccess> pair = steps.stream()
                    .map(step -> {
                        int row = random.nextInt(1, 5);
                        return new MemoryAccess(
                                step,
                                0,
                                0,
                                true,
                                random.nextInt(20),
                                row,
                                random.nextInt(1, 6),
                                row + random.nextInt(5));
                    })
                    .toList();
            assertThat(pair.get(0).conflicts(pair.get(1)))
                    .isEqualTo(bytes(pair.get(0)).intersects(bytes(pair.get(1))));
        }
    }

    private static BitSet bytes(MemoryAccess access) {
        BitSet bytes = new BitSet();
        LongStream.range(0, access.rows())
                .map(row -> access.start() + row * access.stride())
                .forEach(start -> bytes.set((int) start, (int) (start + access.rowBytes())));
        return bytes;
    }

    @Test
    void findsEachKindOfUseAfterFree() {
        assertThat(summary(study(NODE, "0 | free: x; read: x"))).startsWith("use after free: rank 0 lane 0 reads");
        assertThat(summary(study(NODE, "0 | free: x; free: x"))).startsWith("double free");
        assertThat(summary(study(RC, "0 | put: {to: 1, from: x, into: y}; free: x")))
                .startsWith("use after free");
        assertThat(verdict(study(RC, "0 | put: {to: 1, from: x, into: y}; flush; free: x")))
                .isEqualTo(OK);
    }

    @Test
    void aRaceOutranksAHangAndBothAreTold() {
        Outcome outcome = check(study(NODE, "all | write: {buffer: x, at: 0}; wait: {signal: never}"));
        assertThat(outcome.status()).isEqualTo(RACE);
        assertThat(outcome.findings()).extracting(Finding::status).containsExactly(RACE, HANG);
    }

    @Test
    void aCountSaysNothingOfWhoSentIt() {
        String writer = "[1, 2] | write: {buffer: x, at: 0, offset: self}; notify: {to: 0, signal: s}";
        String reader = "0 | wait: {signal: s, count: %d}; read: x";
        assertThat(verdict(study(NODE, writer, reader.formatted(1)).with("cluster.gpus_per_node=3")))
                .isEqualTo(RACE);
        assertThat(verdict(study(NODE, writer, reader.formatted(2)).with("cluster.gpus_per_node=3")))
                .isEqualTo(OK);
    }

    @Test
    void twoLanesRaceForTheirPlaceInOneQueue() {
        assertThat(verdict(study(RC, "0 | put: {to: 1, from: x, into: y}; put: {to: 1, from: b, into: y}")))
                .isEqualTo(OK);
        assertThat(verdict(study(RC, "0 | put: {to: 1, from: x, into: y}", "0 | put: {to: 1, from: b, into: y}")))
                .isEqualTo(RACE);
    }

    @Test
    void aPutOvertakesAnEarlierGetButNotTheOtherWayRound() {
        String get = "get: {at: 1, from: y, into: b};";
        String put = "put: {to: 1, from: x, into: y};";
        assertThat(verdict(study(RC, "0 |" + get + put))).isEqualTo(RACE);
        assertThat(verdict(study(RC, "0 |" + put + get))).isEqualTo(OK);
    }

    @Test
    void lanesThatHandAQueueOnNeedNoSearch() {
        String data = "all |"
                + "write: x; put: {to: next, from: x, into: y, aggregate: true}; notify: {to: self, signal: go};"
                        .concat("wait: {signal: ack}; wait: {signal: flushed};")
                        .repeat(4);
        String reader = "all |" + "wait: {signal: s}; read: y; put: {to: prev, signal: ack};".repeat(4);
        String signals = "all |"
                + "wait: {signal: go}; %s put: {to: next, signal: s}; flush; notify: {to: self, signal: flushed};"
                        .repeat(4);
        for (Study study : List.of(
                study(RC, data, signals.replace("%s", ""), reader),
                study(EFA, data, signals.replace("%s", "put: {to: next}; flush;"), reader))) {
            Row row = check(study.with("cluster.nodes=8")).rows().get(0);
            assertThat(row.get(Columns.STATUS)).isEqualTo(OK);
            assertThat(row.find(Checker.STATES)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "workload.ending=flush policy.flush_rings=false",
                "workload.ending=flush cluster.profile=mi355x-pollara",
                "workload.ending=last-put-rings cluster.profile=mi355x-pollara"
            })
    void lanesThatShareAStreamNeedNoSearch(String settings) {
        Row row = check(example("efa-doorbell.yaml")
                        .onlyArms(List.of("both"))
                        .with("workload.posting_lanes=2", "workload.puts=32", "cluster.nic.send_queue_depth=64")
                        .with(settings.split(" ")))
                .rows()
                .get(0);
        assertThat(row.get(Columns.STATUS)).isEqualTo(OK);
        assertThat(row.find(Checker.STATES)).isEmpty();
    }

    @Test
    void anAnswerTellsAnotherLaneThatItsFlushCoversThePut() {
        Row row = check(study(
                        EFA,
                        "0 | put: {to: 1, from: x, into: y, signal: s}",
                        "0 | wait: {signal: ack}; flush; write: x",
                        "1 | wait: {signal: s}; put: {to: 0, signal: ack}"))
                .rows()
                .get(0);
        assertThat(row.get(Columns.STATUS)).isEqualTo(OK);
        assertThat(row.find(Checker.STATES)).isEmpty();
    }

    @Test
    void theReductionsVisitFewOfTheStates() {
        Plan plan = plan(fillsABatch(2, 2));
        Exhaustive all = new Exhaustive(Programs.unrolled(plan));
        Row row = new Checker().evaluate(plan).rows().get(0);
        assertThat(row.get(Columns.STATUS)).isEqualTo(OK).isEqualTo(all.status());
        assertThat(row.get(Checker.STATES)).isLessThan(all.states() / 10);
        assertThat(verdict(fillsABatch(8, 8))).isEqualTo(OK);
        assertThat(verdict(fillsABatch(7, 8))).isEqualTo(HANG);
    }

    @Test
    void saysUnknownAtEitherBound() {
        Outcome states = new Checker(new Bounds(1000, 5)).evaluate(plan(fillsABatch(2, 2)));
        assertThat(states.status()).isEqualTo(UNKNOWN);
        assertThat(states.notes()).anyMatch(note -> note.contains("5 states") && note.contains("--max-states"));
        Outcome ops = new Checker(new Bounds(500, 5)).evaluate(plan(example("held-inputs.yaml")));
        assertThat(ops.status()).isEqualTo(UNKNOWN);
        assertThat(ops.notes()).anyMatch(note -> note.contains("500 ops") && note.contains("--max-ops"));
    }

    @Test
    void findsWhatGoesWrongEarlyInAPlanPastTheBound() {
        Checker checker = new Checker(new Bounds(1000, 1000));
        String loop = "all | repeat: {times: 1000000000000, ops: [%s]}";
        assertThat(checker.evaluate(plan(study(NODE, loop.formatted("{write: {buffer: x, at: 0}}"))))
                        .status())
                .isEqualTo(RACE);
        assertThat(checker.evaluate(plan(study(NODE, loop.formatted("{wait: {signal: s}}"))))
                        .status())
                .isEqualTo(HANG);
        Study late =
                study(NODE, "0 | repeat: {times: 5000, ops: [{compute: 1us}]}; notify: {to: 1, signal: s}", READER);
        assertThat(checker.evaluate(plan(late)).status()).isEqualTo(UNKNOWN);
    }

    @Test
    void aVerdictStatesItsBoundsAndAssumptions() {
        assertThat(String.join(
                        "\n",
                        check(example("efa-doorbell.yaml").onlyArms(List.of("both")))
                                .notes()))
                .contains("2 ranks and 3 rounds", "any order", "at most 16 between doorbells", "never wrap");
        assertThat(check(study(EFA, "0 | put: {to: 1, from: x, into: y, aggregate: true}"))
                        .notes())
                .anyMatch(note -> note.contains("1 WQE never rung"));
    }

    @Test
    void aCounterexampleTellsHowItCameAbout() {
        assertThat(check(example("programs/signal-overtakes-data.race.yaml"))
                        .findings()
                        .get(0)
                        .steps())
                .extracting(step -> (step.culprit() ? "! " : "") + step.actor() + " " + step.action())
                .containsExactly(
                        "rank 0 lane 0 puts rank 0's src into rank 1's dst [line 11]",
                        "rank 0 lane 0 rings the doorbell for 1 WQE",
                        "rank 0 lane 0 posts a put with no payload to rank 1, with signal s [line 12]",
                        "rank 0 lane 0 rings the doorbell for 1 WQE",
                        "rank 0 NIC lands the put to rank 1 on context 0: signal s is 1 [line 12]",
                        "rank 1 lane 0 waits for signal s to reach 1, and passes [line 15]",
                        "! rank 0 NIC puts rank 0's src into rank 1's dst [line 11] (not landed yet)",
                        "! rank 1 lane 0 reads rank 1's dst [line 16]");
    }

    @Test
    void aCounterexampleStaysShort() {
        String rounds =
                "all |" + "write: x; notify: {to: others, signal: s}; wait: {signal: s, count: others};".repeat(50);
        assertThat(check(study(NODE, rounds + "read: {buffer: x, at: next}; write: x")
                                .with("cluster.gpus_per_node=8"))
                        .findings()
                        .get(0)
                        .steps())
                .hasSizeLessThan(25);
    }

    @Test
    void anInterruptCancelsTheCheck() {
        Plan plan = plan(example("held-inputs.yaml"));
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> new Checker().evaluate(plan)).isInstanceOf(CancellationException.class);
        } finally {
            Thread.interrupted();
        }
    }
}
