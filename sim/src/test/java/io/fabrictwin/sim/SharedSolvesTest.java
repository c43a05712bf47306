package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shared solves against the exact solver, on plans just large enough to turn them on. */
class SharedSolvesTest {
    private static final String HASHED = "cluster.network.topology=fat-tree cluster.network.nodes_per_leaf=8"
            + " cluster.network.oversubscription=2 cluster.network.routing=hash";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ideal          | 80   | pattern: all-pairs, contexts: 2, puts: 4, bytes: 2MiB, jitter: 20%    | true
            ideal          | 2048 | pattern: incast, contexts: 1, bytes: 1MiB, stagger: 5us               | false
            mi355x-pollara | 5    | pattern: all-pairs, contexts: 2, bytes: 16MiB, jitter: 5%             | false
            """)
    void theTimeIsWithinOnePercent(String profile, int nodes, String workload, boolean hashed) {
        Plan plan = Plans.ideal(
                "kind: gin-put, rounds: 1, " + workload,
                ("cluster.profile=" + profile + " cluster.nodes=" + nodes + (hashed ? " " + HASHED : "")).split(" "));
        Row exact = Simulator.exact().evaluate(plan).rows().get(0);
        Row shared = Plans.row(plan);
        assertThat(exact.get(Columns.FIDELITY)).isEqualTo(Columns.EXACT);
        assertThat(shared.get(Columns.FIDELITY)).isEqualTo("shared-solves");
        assertThat(shared.get(Columns.TIME_US)).isCloseTo(exact.get(Columns.TIME_US), withinPercentage(1));
        assertThat(shared.get(Columns.WIRE_BYTES)).isEqualTo(exact.get(Columns.WIRE_BYTES));
    }
}
