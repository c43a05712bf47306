package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.sim.fold.Rails;
import io.fabrictwin.sim.shortcut.ShortPlan;
import io.fabrictwin.sim.shortcut.Shortcuts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The passes over a plan, each against the plan as it is. */
class ShortcutsTest {
    private static Plan plan(String profile, int nodes, int gpus, String op, long bytes, List<String> more) {
        return Study.parse("workload: {kind: collective}", Path.of("s.yaml"))
                .with("cluster.profile=" + profile, "cluster.nodes=" + nodes, "cluster.gpus_per_node=" + gpus)
                .with("workload.op=" + op, "workload.bytes=" + bytes)
                .with(more.toArray(String[]::new))
                .points()
                .get(0)
                .plan();
    }

    private static Row row(ShortPlan plan) {
        Outcome outcome = new Simulator().evaluate(plan);
        assertThat(outcome.status()).isEqualTo(Status.OK);
        return outcome.rows().get(0);
    }

    @Test
    void onSeededShapesNineInTenAreWithinTwoPercentAndAllWithinThree() {
        double[] errors = IntStream.range(0, 20)
                .mapToObj(ShortcutsTest::error)
                .flatMapToDouble(OptionalDouble::stream)
                .sorted()
                .toArray();
        assertThat(errors).hasSizeGreaterThan(10);
        assertThat(errors[errors.length * 9 / 10]).isLessThan(0.02);
        assertThat(errors[errors.length - 1]).isLessThan(0.03);
    }

    /** Of the passes that the simulator would take, if it would take any. */
    private static OptionalDouble error(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        String profile = seed % 2 == 0 ? "h100-ib" : "mi355x-pollara";
        String op = List.of("all-reduce", "all-reduce", "broadcast", "all-to-all", "reduce")
                .get(seed % 5);
        int nodes = 2 + random.nextInt(3);
        List<String> more = new ArrayList<>(List.of("env.NCCL_ALGO=" + (seed % 5 == 0 ? "Ring" : "Tree")));
        if (random.nextBoolean()) {
            more.add("cluster.slow." + (random.nextBoolean() ? "nic=node1/nic0" : "rank=" + random.nextInt(nodes)));
        }
        Plan plan = plan(
                profile,
                nodes,
                2 << random.nextInt(2),
                op,
                (long) (96 * Size.MIB * Math.pow(4, random.nextDouble())),
                more);
        ShortPlan shortened = Shortcuts.apply(plan, Rails.ALL);
        if (shortened.shortcuts().isEmpty()) {
            return OptionalDouble.empty();
        }
        Row exact = Simulator.exact().evaluate(plan).rows().get(0);
        Row row = row(shortened);
        assertThat(row.get(Columns.WIRE_BYTES)).isCloseTo(exact.get(Columns.WIRE_BYTES), withinPercentage(0.1));
        return OptionalDouble.of(Math.abs(row.get(Columns.TIME_US) / exact.get(Columns.TIME_US) - 1));
    }

    /** Channels that crossed the wire together made each of these 6 to 21% too slow. */
    @ParameterizedTest
    @CsvSource({
        "mi355x-pollara, 16, 8, Simple, 128, 1",
        "mi355x-pollara, 8, 1, Simple, 4096, 1",
        "p5-efa, 8, 1, LL128, 80, 2",
        "h100-ib, 32, 1, LL128, 80, 7"
    })
    void aRingsBundledChannelsDriftApartAsRealOnesDo(
            String profile, int nodes, int gpus, String protocol, long mib, double percent) {
        Plan plan = plan(
                profile,
                nodes,
                gpus,
                "all-reduce",
                mib * Size.MIB,
                List.of("env.NCCL_ALGO=Ring", "env.NCCL_PROTO=" + protocol));
        Row bundled = row(Shortcuts.outlined(plan, Rails.ALL));
        assertThat(bundled.get(Columns.FIDELITY)).contains("bundled");
        assertThat(bundled.get(Columns.TIME_US))
                .isCloseTo(row(ShortPlan.exact(plan)).get(Columns.TIME_US), withinPercentage(percent));
    }

    /** The head start comes out of idle time, so it must not let a ring beat its narrowest link. */
    @ParameterizedTest
    @ValueSource(doubles = {1, 4, 16})
    void bundledChannelsNeverOverloadAnUplink(double oversubscription) {
        Plan plan = plan(
                "mi355x-pollara",
                16,
                1,
                "all-gather",
                64 * Size.MIB,
                List.of(
                        "env.NCCL_ALGO=Ring",
                        "env.NCCL_PROTO=Simple",
                        "cluster.network={topology: fat-tree, nodes_per_leaf: 1, oversubscription: " + oversubscription
                                + "}"));
        double bound = 64.0 * Size.MIB * 15 / 16 / (plan.cluster().nic().portRate() / oversubscription) * 1e6;
        assertThat(row(Shortcuts.outlined(plan, Rails.ALL)).get(Columns.TIME_US))
                .isBetween(bound, 1.6 * bound);
    }

    @Test
    void aPlanIsShortenedOnlyAsFarAsItsSizeCallsFor() {
        IntFunction<List<String>> names =
                shift -> Shortcuts.apply(plan("mi355x-pollara", 2, 8, "all-reduce", 1L << shift, List.of()), Rails.ALL)
                        .shortcuts();
        assertThat(names.apply(10)).isEmpty();
        assertThat(names.apply(24)).containsExactly("bundled", "outlined");
        assertThat(names.apply(30)).containsExactly("bundled");
    }

    @Test
    void anOutlinesOpsDoNotGrowWithTheBytesOrTheNodes() {
        Plan plan = plan("mi355x-pollara", 1024, 8, "all-reduce", 8 * Size.GIB, List.of("env.NCCL_ALGO=Tree"));
        assertThat(Shortcuts.apply(plan, Rails.ALL).plan().lanes(8))
                .allMatch(lane -> lane.script().size() < 200);
        assertThat(plan.lanes(8)).anyMatch(lane -> lane.script().size() > 2000);
    }
}
