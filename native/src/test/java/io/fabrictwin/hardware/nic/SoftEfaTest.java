package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** libfabric's real efa provider and rdma-core's libefa, over the software NIC. */
class SoftEfaTest {
    private static final Duration BRIEF = Duration.ofMillis(750);
    private static final String POSTED = "efa-doorbell.yaml policy.empty_put=post workload.ending=empty-put ";

    private static SoftNic newest;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        newest = new SoftNic("efa", 4, SoftNic.NEWEST, folder).start(4);
    }

    @AfterAll
    static void end() {
        if (newest != null) {
            newest.close();
        }
    }

    @Test
    void runsEveryWorkloadWhileWritesOvertakeEachOther() throws Exception {
        newest.set("jitter_us=300");
        Cases.all()
                .forEach(words ->
                        Cases.assertRuns(newest.engine(Cases.PATIENT, DeviceRequirements.NONE.onRail(0)), words));
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 1000})
    void givesTheDoorbellStudysVerdictsAndRingsAsTheModelDoes(int puts) throws Exception {
        List<Point> points = Study.load(Cases.ROOT.resolve("examples/efa-doorbell.yaml"))
                .with("policy.poster=executor", "workload.puts=" + puts, "workload.bytes=64", "workload.rounds=2")
                .points();
        StringBuilder verdicts = new StringBuilder();
        for (Point point : points) {
            Plan plan = point.plan();
            Outcome modelled = new Simulator().evaluate(plan);
            boolean hangs = modelled.status() == Status.HANG;
            Outcome outcome = newest.set("")
                    .engine(hangs ? BRIEF : Cases.PATIENT, DeviceRequirements.NONE)
                    .evaluate(plan);
            verdicts.append(outcome.status() == Status.OK ? '+' : outcome.status() == Status.HANG ? '-' : '?');
            assertThat(outcome.rows().get(0).cells()).containsEntry("doorbell_mode", "provider");
            List<SoftNic.Logged> data = withoutBarrier(newest.log());
            if (hangs) {
                // Only whole batches of 16 ever reached the NIC.
                assertThat(data).as(point.label()).allMatch(queue -> queue.wqes() <= puts / 16 * 16);
            } else {
                int roundsRun = 2 * (1 + plan.repeats());
                assertThat(data.stream().mapToLong(SoftNic.Logged::doorbells).sum())
                        .as(point.label())
                        .isEqualTo(roundsRun * modelled.rows().get(0).get(Columns.DOORBELLS));
            }
        }
        assertThat(verdicts).hasToString("---" + "++-" + "--+" + "+++");
    }

    /** Each rank's last endpoint carries the barrier between runs. */
    private static List<SoftNic.Logged> withoutBarrier(List<SoftNic.Logged> log) {
        return log.stream().collect(Collectors.groupingBy(SoftNic.Logged::pid)).values().stream()
                .flatMap(own -> own.stream()
                        .sorted(Comparator.comparing(SoftNic.Logged::serial).reversed())
                        .skip(1))
                .toList();
    }

    @Test
    void aFailedCompletionNamesItsCauseAndTheNextPlanRuns() throws Exception {
        newest.set("fail=20");
        assertThatThrownBy(() -> newest.engine().evaluate(Cases.plan(POSTED)))
                .isInstanceOf(HostException.class)
                .hasMessageMatching("(?s)rank \\d on .*: a transfer .*failed on efa_\\d-rdm.*");
        Cases.assertRuns(newest.set("delay_us=2000").engine(), POSTED);
    }

    /** Twenty puts leave a batch open while completions come, which deadlocks a post through libibverbs. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2.1.0 | 1 | 1 | emulated
            2.2.0 | 1 | 1 | emulated
            2.3.1 | 1 | 1 | provider
            2.4.0 | 0 | 1 | provider
            2.6.0 | 0 | 0 | emulated
            """)
    void eachReleaseRunsAndHangsWhereItShould(String version, int unsolicited, String direct, String doorbells)
            throws Exception {
        try (SoftNic host = new SoftNic("efa", 4, version, folder).set("unsolicited=" + unsolicited)) {
            host.environment().put("FI_EFA_USE_DATA_PATH_DIRECT", direct);
            Outcome outcome = Cases.assertRuns(host.start(2).engine(), POSTED + "workload.puts=200 workload.bytes=64");
            assertThat(outcome.notes().get(0)).contains("libfabric " + version.substring(0, 3) + " efa-direct");
            assertThat(outcome.rows().get(0).cells()).containsEntry("doorbell_mode", doorbells);
            assertThat(outcome.rows().get(0).cells().containsKey("caveat")).isEqualTo(doorbells.equals("emulated"));
            assertThat(host.engine(BRIEF, DeviceRequirements.NONE)
                            .evaluate(Cases.plan(POSTED + "policy.empty_put=drop workload.puts=20"))
                            .status())
                    .isEqualTo(Status.HANG);
        }
    }

    /** Before 2.4, efa-direct has one-sided writes only on a device that takes them unsolicited. */
    @ParameterizedTest
    @ValueSource(strings = {SoftNic.SYSTEM, "2.3.1"})
    void refusesToFallBackFromEfaDirect(String version) throws Exception {
        try (SoftNic host =
                new SoftNic("efa", 4, version, folder).set("unsolicited=0").start(2)) {
            assertThatThrownBy(() -> host.engine().evaluate(Cases.plan(POSTED)))
                    .hasMessageMatching(".*libfabric \\d\\.\\d+ has no efa-direct .*Install libfabric 2.4 or later.*");
        }
    }

    /** These releases mark an incoming write with FI_REMOTE_CQ_DATA alone. */
    @ParameterizedTest
    @ValueSource(strings = {"2.1.0", "2.3.1"})
    void shmRunsOnEarlyReleasesOfLibfabric2(String version) throws Exception {
        try (SoftNic host = new SoftNic("efa", 1, version, folder).start(2)) {
            Cases.assertRuns(
                    new NicEngine(
                            host.group(), new Procedure(NicTransport.SHM, 1, Cases.PATIENT), DeviceRequirements.NONE),
                    POSTED);
        }
    }
}
