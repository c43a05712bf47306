package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.timed.Timing;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The skip against the same plan run whole. */
class SteadyStateTest {
    private static final long KIB = 1024;
    private static final String HASHED = "cluster.network.topology=fat-tree cluster.network.nodes_per_leaf=2"
            + " cluster.network.oversubscription=2 cluster.network.routing=hash";
    private static final List<String> DISTURBANCES = List.of(
            "seed=1",
            "workload.jitter=5%",
            "workload.jitter=50%",
            "cluster.slow.nic=node1/nic0 cluster.slow.to=20%",
            "cluster.slow.rank=3",
            "cluster.nic.latency=100us",
            "workload.straggler.delay=5us",
            HASHED,
            HASHED + " workload.jitter=5%");

    @ParameterizedTest
    @ValueSource(strings = {"ring", "chain", "tree"})
    void skippedTurnsAreWithinTwoPercent(String shape) {
        SplittableRandom random = new SplittableRandom(shape.hashCode());
        int skipped = 0;
        for (String disturbance : DISTURBANCES) {
            String settings = disturbance + " cluster.nodes=" + random.nextInt(3, 7) + " cluster.gpus_per_node="
                    + (2 << random.nextInt(2));
            CreditPlans plans = new CreditPlans(settings.split(" "));
            int channels = random.nextInt(1, 4);
            long turns = random.nextInt(200, 600);
            long bytes = 4 * KIB << random.nextInt(9);
            Plan plan = (switch (shape) {
                        case "ring" -> plans.ring(channels, turns, bytes);
                        case "chain" -> plans.chain(channels, turns, bytes);
                        default -> plans.tree(channels, turns, bytes);
                    })
                    .build();
            skipped += compare(plan, shape + " " + settings + " " + List.of(channels, turns, bytes)) < 0.7 ? 1 : 0;
        }
        assertThat(skipped).isGreaterThanOrEqualTo(DISTURBANCES.size() - 2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"cluster.slow.nic=node7/nic0 cluster.slow.to=15% cluster.nodes=128 workload.bytes=4MiB", HASHED})
    void theLibrarysRingIsSkippedToo(String disturbance) {
        Plan plan = Plans.of("""
                cluster: {profile: mi355x-pollara, nodes: 64, gpus_per_node: 2}
                env: {NCCL_ALGO: Ring, NCCL_PROTO: LL, NCCL_MAX_NCHANNELS: 2, NCCL_IB_QPS_PER_CONNECTION: 1}
                workload: {kind: collective, op: all-gather, bytes: 2MiB}
                """, disturbance.split(" "));
        assertThat(compare(plan, disturbance)).isLessThan(0.8);
    }

    /** With assertions on, each op that is given again is also compared with the script's. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "cluster.profile=ideal cluster.nodes=200 cluster.gpus_per_node=1",
                "cluster.profile=mi355x-pollara env.NCCL_IB_QPS_PER_CONNECTION=3 workload.jitter=5%",
                "cluster.profile=p5-efa workload.op=broadcast workload.bytes=512MiB",
                "cluster.profile=h100-ib env.NCCL_ALGO=Tree workload.bytes=256MiB",
                "cluster.profile=h100-ib workload.bytes=50000004"
            })
    void identicalTurnsThatAreReadOnceGiveTheExactResult(String settings) {
        Plan plan = Plans.of("""
                cluster: {nodes: 12, gpus_per_node: 4}
                env: {NCCL_ALGO: Ring, NCCL_MAX_NCHANNELS: 4}
                workload: {kind: collective, bytes: 75MiB, rounds: 1}
                """, settings.split(" "));
        assertThat(Plans.pass(plan, false).opsRun()).isGreaterThan(200_000);
        Outcome once = new Simulator(false).evaluate(plan);
        Outcome exact = Simulator.exact().evaluate(plan);
        assertThat(once.rows()).isEqualTo(exact.rows());
        assertThat(once.telemetry()).isEqualTo(exact.telemetry());
    }

    /** The long ring is measured at half of the NIC, and gets all of it when the short one ends. */
    @ParameterizedTest
    @ValueSource(ints = {10, 30, 200, 900})
    void aRivalThatLeavesEndsTheSkip(int rivalTurns) {
        Plan plan = new CreditPlans("cluster.nodes=4", "cluster.gpus_per_node=1")
                .ring(2, 2000, 2048 * KIB)
                .ring(2, rivalTurns, 2048 * KIB)
                .build();
        assertThat(compare(plan, "a rival of " + rivalTurns + " turns")).isLessThan(0.3);
    }

    @Test
    void skippedTurnsAreNeverRead() {
        Plan plan =
                new CreditPlans("cluster.nodes=2").ring(1, 1_000_000_000, KIB).build();
        Row row = Plans.row(plan);
        assertThat(row.get(Columns.FIDELITY)).isEqualTo("steady-state");
        assertThat(row.get(Columns.WIRE_BYTES)).isEqualTo(16 * 1_000_000_000L * KIB);
    }

    @Test
    void aSmallPlanStaysExact() {
        Plan plan = new CreditPlans("cluster.nodes=2").ring(1, 200, KIB).build();
        assertThat(Plans.row(plan).get(Columns.FIDELITY)).isEqualTo(Columns.EXACT);
    }

    /** Returns the share of the ops that the skipping run ran. */
    private static double compare(Plan plan, String what) {
        Timing whole = Plans.pass(plan, false);
        Timing skipping = Plans.pass(plan, true);
        for (int i = 0; i < plan.jobs().size(); i++) {
            Timing.OfJob expected = whole.jobs().get(i);
            Timing.OfJob job = skipping.jobs().get(i);
            assertThat(List.of(expected.status(), job.status())).as(what).containsOnly(Status.OK);
            assertThat(job.rounds().get(0)).as(what).isCloseTo(expected.rounds().get(0), withinPercentage(2));
            assertThat(job.wireBytes()).as(what).isEqualTo(expected.wireBytes());
            assertThat(job.doorbells()).as(what).isEqualTo(expected.doorbells());
            assertThat(Arrays.stream(Cause.values())
                            .mapToLong(job.path()::spent)
                            .sum())
                    .isEqualTo(job.path().end());
        }
        return (double) skipping.opsRun() / whole.opsRun();
    }
}
