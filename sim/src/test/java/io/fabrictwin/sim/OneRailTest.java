package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.fold.Rails;
import io.fabrictwin.sim.shortcut.OneRail;
import io.fabrictwin.sim.shortcut.ShortPlan;
import io.fabrictwin.sim.shortcut.Shortcuts;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OneRailTest {
    private static final String LEAVES = "cluster.network.nodes_per_leaf=2 cluster.network.oversubscription=4";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mi355x-pollara | 256MiB | cluster.network.topology=fat-tree
            mi355x-pollara | 4MiB   | cluster.network.topology=flat
            mi355x-pollara | 256MiB | cluster.interconnect.rate=10GB/s
            h100-ib        | 64MiB  | cluster.network.topology=rail
            p5-efa         | 64MiB  | cluster.network.topology=rail cluster.gpu.memory_rate=200GB/s
            """)
    void theFirstRailStandsForAll(String profile, String bytes, String settings) {
        Plan plan = Plans.of(
                "cluster: {profile: " + profile
                        + ", nodes: 4}\nenv: {NCCL_ALGO: Tree}\nworkload: {kind: collective, bytes: " + bytes + "}",
                (LEAVES + " " + settings).split(" "));
        assertStandsForAll(plan, Shortcuts::outlined);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | mi355x-pollara | 128MiB | cluster.network.topology=rail
            false | mi355x-pollara | 128MiB | cluster.network.topology=rail env.NCCL_PXN_DISABLE=1
            false | h100-ib        | 256MiB | cluster.network.topology=fat-tree
            true  | mi355x-pollara | 256MiB | cluster.network.topology=rail cluster.interconnect.rate=5GB/s
            true  | mi355x-pollara | 256MiB | cluster.network.topology=fat-tree
            true  | p5-efa         | 256MiB | cluster.network.topology=rail-only cluster.gpu.memory_rate=100GB/s
            """)
    void eachNodesFirstGpuStandsForAllInAnAllToAll(boolean whole, String profile, String bytes, String settings) {
        Plan plan = Plans.of(
                "cluster: {profile: " + profile + ", nodes: 4}\nworkload: {kind: collective, op: all-to-all, bytes: "
                        + bytes + "}",
                (LEAVES + " " + settings).split(" "));
        assertStandsForAll(plan, whole ? Shortcuts::inWholeMessages : Shortcuts::outlined);
    }

    @ParameterizedTest
    @CsvSource({
        "all-gather, Ring, fat-tree",
        "all-reduce, Tree, rail",
        "all-to-all, Ring, fat-tree",
        "broadcast, Ring, flat"
    })
    void whereEachGroupKeepsToOneRailTheFirstStandsForAll(String op, String algorithm, String topology) {
        Plan plan = Plans.of(
                "cluster: {profile: mi355x-pollara, nodes: 8}\nworkload: {kind: collective, bytes: 64MiB, calls: 1, group: {stride: 8}}",
                (LEAVES + " workload.op=" + op + " env.NCCL_ALGO=" + algorithm + " cluster.network.topology="
                                + topology)
                        .split(" "));
        assertStandsForAll(plan, Shortcuts::outlined);
    }

    @Test
    void onOneRailShortMessagesGoSliceBySlice() {
        Plan plan = Plans.of("""
                cluster: {profile: h100-ib, nodes: 48, network: {topology: rail, nodes_per_leaf: 24, oversubscription: 4}}
                workload: {kind: collective, op: all-to-all, bytes: 12MiB}
                """);
        assertThat(Shortcuts.apply(plan, Rails.ALL).shortcuts()).contains("whole-messages");
        Row row = Plans.row(plan);
        Row exact = new Simulator().evaluate(ShortPlan.exact(plan)).rows().get(0);
        assertThat(row.get(Columns.FIDELITY)).contains("one-rail").doesNotContain("whole-messages");
        assertThat(row.get(Columns.TIME_US)).isCloseTo(exact.get(Columns.TIME_US), withinPercentage(1));
    }

    private static void assertStandsForAll(Plan plan, BiFunction<Plan, Rails, ShortPlan> shorten) {
        Outcome all = new Simulator().evaluate(shorten.apply(plan, Rails.ALL));
        Outcome one = new Simulator().evaluate(shorten.apply(plan, OneRail.of(plan)));
        Row expected = all.rows().get(0);
        Row row = one.rows().get(0);
        assertThat(row.get(Columns.FIDELITY)).contains("one-rail");
        assertThat(row.get(Columns.TIME_US)).isCloseTo(expected.get(Columns.TIME_US), withinPercentage(1));
        assertThat(row.get(Columns.WIRE_BYTES)).isEqualTo(expected.get(Columns.WIRE_BYTES));
        assertThat(linkPayloads(one)).isEqualTo(linkPayloads(all));
        assertThat(one.telemetry().traffic()).isEqualTo(all.telemetry().traffic());
        assertThat(row.get(Columns.DOORBELLS)).isEqualTo(expected.get(Columns.DOORBELLS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cluster.slow.nic=node1/nic3", "workload.calls=2", "env.NCCL_MAX_NCHANNELS=5"})
    void railsThatDifferAreAllRun(String setting) {
        Plan plan = Plans.of(
                "cluster: {profile: h100-ib, nodes: 4}\nenv: {NCCL_ALGO: Tree}\nworkload: {kind: collective, bytes: 64MiB}",
                setting);
        assertThat(OneRail.of(plan)).isEqualTo(Rails.ALL);
    }

    private static List<String> linkPayloads(Outcome outcome) {
        return outcome.telemetry().counters().stream()
                .filter(row -> !row.get(Telemetry.RESOURCE).startsWith("rank"))
                .map(row -> row.get(Telemetry.RESOURCE) + " " + row.get(Telemetry.PAYLOAD_BYTES))
                .toList();
    }
}
