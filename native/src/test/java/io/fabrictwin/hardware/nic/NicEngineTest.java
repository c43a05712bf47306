package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.hardware.Needs;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes over libfabric's software providers. A process keeps to one provider, so each has its group. */
class NicEngineTest {
    private static final Map<NicTransport, RankGroup> GROUPS = new EnumMap<>(NicTransport.class);

    @BeforeAll
    static void start() {
        Needs.backEnd(BackEnd.LIBFABRIC);
        Stream.of(NicTransport.TCP, NicTransport.SHM)
                .forEach(transport -> GROUPS.put(transport, RankGroup.start(4, NativeRank::command)));
    }

    @AfterAll
    static void end() {
        GROUPS.values().forEach(RankGroup::close);
    }

    private static Engine engine(NicTransport transport, Duration timeout) {
        return new NicEngine(GROUPS.get(transport), new Procedure(transport, 1, timeout), DeviceRequirements.NONE);
    }

    static Stream<Arguments> everyCaseOnEachProvider() {
        return Stream.of(NicTransport.TCP, NicTransport.SHM)
                .flatMap(transport -> Cases.all().map(words -> Arguments.of(transport, words)));
    }

    @ParameterizedTest
    @MethodSource("everyCaseOnEachProvider")
    void runsEveryWorkloadWithItsBytesChecked(NicTransport transport, String words) {
        Row row =
                Cases.assertRuns(engine(transport, Cases.PATIENT), words).rows().get(0);
        assertThat(row.cells())
                .containsEntry("doorbell_mode", "emulated")
                .containsEntry("posted_by", "executor")
                .containsEntry("posted_from", "host");
    }

    @ParameterizedTest
    @ValueSource(strings = {"per-expert", "per-rank", "per-node", "all-to-all"})
    void everyMoeProtocolDeliversItsTokens(String protocol) {
        Plan plan = Cases.plan("moe.yaml cluster.nodes=2 cluster.gpus_per_node=2 workload.op=layer workload.tokens=6"
                + " workload.experts=8 workload.top_k=2 workload.hidden_size=256 policy.moe_protocol=" + protocol);

        Outcome outcome = engine(NicTransport.SHM, Cases.PATIENT).evaluate(plan);

        assertThat(outcome.findings()).isEmpty();
        assertThat(outcome.rows().get(0).get(Repeats.CHECKED_BYTES)).isPositive();
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "SHM"})
    void aDroppedEmptyPutHangsAndTheNextPlanStillRuns(NicTransport transport) {
        Cases.assertDroppedPutHangs(engine(transport, Cases.HASTY));
        Cases.assertRuns(engine(transport, Cases.PATIENT), "programs/empty-put-posted.ok.yaml");
    }

    @Test
    void checksEveryReceivedByteOfEveryRun() {
        Outcome outcome = Cases.assertRuns(
                engine(NicTransport.SHM, Cases.PATIENT), "loopback.yaml workload.bytes=1000 workload.rounds=5");
        assertThat(outcome.rows().get(0).get(Repeats.CHECKED_BYTES)).isEqualTo(2 * 1000 * (1 + 5));
        assertThat(outcome.samples()).hasSize(5);
    }

    @Test
    void aSourceOverwrittenBeforeItsDoorbellIsARace() {
        Outcome outcome = engine(NicTransport.SHM, Cases.PATIENT)
                .evaluate(Cases.plan("programs/flush-leaves-source-unread.race.yaml"));
        assertThat(outcome.status()).isEqualTo(Status.RACE);
        assertThat(outcome.findings().get(0).summary()).contains("of rank 1's dst");
    }

    @Test
    void saysThatAPipelinePolicyDidNotApply() {
        Outcome outcome = engine(NicTransport.SHM, Cases.PATIENT)
                .evaluate(Cases.plan("gin-udma.yaml cluster.gpus_per_node=1 workload.bytes=1KiB env.NCCL_NET=IB-CAST"));
        assertThat(outcome.rows().get(0).cells()).containsEntry("pipeline_policy", "not-applied");
    }

    @Test
    void waitingForARankThatComputesIsNoHang() {
        Plan plan = program(List.of(
                "{rank: 0, ops: [{compute: 3s}, {put: {to: 1, signal: s}}]}", "{rank: 1, ops: [{wait: {signal: s}}]}"));
        assertThat(engine(NicTransport.SHM, Cases.HASTY).evaluate(plan).status())
                .isEqualTo(Status.OK);
    }

    /** Lanes hand each other a token, so that the order of their posts, and with it the doorbells, is fixed. */
    @Test
    void lanesThatShareAQueueRingAsTheModelDoes() {
        Random random = new Random(7);
        for (int trial = 0; trial < 8; trial++) {
            List<List<String>> lanes = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
            int puts = 10 + random.nextInt(20);
            for (int i = 0; i < puts; i++) {
                List<String> ops = lanes.get(random.nextInt(lanes.size()));
                if (i > 0) {
                    ops.add("{wait: {signal: turn" + i + "}}");
                }
                ops.add("{put: {to: 1, signal: s, aggregate: " + (i < puts - 1 && random.nextInt(6) > 0) + "}}");
                if (random.nextInt(10) == 0) {
                    ops.add("{flush: {context: 0}}");
                }
                ops.add("{notify: {to: 0, signal: turn" + (i + 1) + "}}");
            }
            Plan plan = program(
                    Stream.concat(
                                    lanes.stream()
                                            .filter(ops -> !ops.isEmpty())
                                            .map(ops -> "{rank: 0, ops: " + ops + "}"),
                                    Stream.of("{rank: 1, ops: [{wait: {signal: s, count: " + puts + "}}]}"))
                            .toList(),
                    "cluster.nic.max_batch=" + random.nextInt(6),
                    "policy.flush_rings=" + random.nextBoolean());
            assertThat(engine(NicTransport.SHM, Cases.PATIENT)
                            .evaluate(plan)
                            .rows()
                            .get(0)
                            .find(Columns.DOORBELLS))
                    .as("trial %d", trial)
                    .contains(new Simulator().evaluate(plan).rows().get(0).get(Columns.DOORBELLS));
        }
    }

    private static Plan program(List<String> lanes, String... settings) {
        return Study.parse("""
                cluster: {profile: p5en-efa, nodes: 2, gpus_per_node: 1}
                policy: {posting: gpu-direct, poster: executor}
                workload:
                  kind: program
                  lanes:\s""" + lanes, Path.of("test.yaml"))
                .with(settings)
                .points()
                .get(0)
                .plan();
    }
}
