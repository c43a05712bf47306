package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.shortcut.Shortcuts;
import java.util.List;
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
        Outcome all = new Simulator().evaluate(Shortcuts.outlined(plan));
        Outcome one = new Simulator().evaluate(Shortcuts.onOneRail(Shortcuts.outlined(plan)));
        Row expected = all.rows().get(0);
        Row row = one.rows().get(0);
        assertThat(row.get(Columns.FIDELITY)).contains("one-rail");
        assertThat(row.get(Columns.TIME_US)).isCloseTo(expected.get(Columns.TIME_US), withinPercentage(1));
        assertThat(row.get(Columns.WIRE_BYTES)).isEqualTo(expected.get(Columns.WIRE_BYTES));
        assertThat(linkPayloads(one)).isEqualTo(linkPayloads(all));
        assertThat(one.telemetry().traffic()).isEqualTo(all.telemetry().traffic());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cluster.slow.nic=node1/nic3", "workload.calls=2", "env.NCCL_MAX_NCHANNELS=5"})
    void railsThatDifferAreAllRun(String setting) {
        Plan plan = Plans.of(
                "cluster: {profile: h100-ib, nodes: 4}\nenv: {NCCL_ALGO: Tree}\nworkload: {kind: collective, bytes: 64MiB}",
                setting);
        assertThat(Shortcuts.onOneRail(Shortcuts.outlined(plan)).shortcuts()).doesNotContain("one-rail");
    }

    private static List<String> linkPayloads(Outcome outcome) {
        return outcome.telemetry().counters().stream()
                .filter(row -> !row.get(Telemetry.RESOURCE).startsWith("rank"))
                .map(row -> row.get(Telemetry.RESOURCE) + " " + row.get(Telemetry.PAYLOAD_BYTES))
                .toList();
    }
}
