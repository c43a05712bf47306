package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.sim.fold.Rails;
import io.fabrictwin.sim.shortcut.ShortPlan;
import io.fabrictwin.sim.shortcut.Shortcuts;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All-to-alls in whole messages, and on a sample of their nodes, against the plan slice by slice on every node. */
class WholeMessagesTest {
    private static final String HASHED = " cluster.network.oversubscription=4 cluster.network.routing=hash"
            + " cluster.network.nodes_per_leaf=2 cluster.network.topology=";

    /** Lanes in lock step pause between batches, which is what the short cut gets least right where messages have few slices. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | h100-ib        | 32 | 64MiB  | seed=1                                      |
            2 | p5-efa         | 16 | 64MiB  | seed=1                                      |
            2 | mi355x-pollara | 4  | 16MiB  | env.NCCL_MAX_NCHANNELS=8 workload.jitter=5% |
            2 | mi355x-pollara | 4  | 16MiB  | env.NCCL_MAX_NCHANNELS=8                    | rail
            2 | mi355x-pollara | 8  | 16MiB  | env.NCCL_MAX_NCHANNELS=16                   | fat-tree
            0 | ideal          | 32 | 128MiB | seed=1                                      | fat-tree
            5 | mi355x-pollara | 16 | 16MiB  | seed=1                                      |
            5 | mi355x-pollara | 4  | 16MiB  | workload.calls=3                            |
            """)
    void wholeMessagesKeepTheTimeAndTheCounts(
            double percent, String profile, int nodes, String bytes, String settings, @Nullable String hashed) {
        Plan plan = allToAll(profile, nodes, bytes, settings + (hashed == null ? "" : HASHED + hashed));
        Row exact = new Simulator().evaluate(ShortPlan.exact(plan)).rows().get(0);
        Row whole = new Simulator()
                .evaluate(Shortcuts.inWholeMessages(plan, Rails.ALL))
                .rows()
                .get(0);
        assertThat(whole.get(Columns.FIDELITY)).contains("whole-messages");
        assertThat(whole.get(Columns.TIME_US)).isCloseTo(exact.get(Columns.TIME_US), withinPercentage(percent + 1e-6));
        assertThat(whole.get(Columns.WIRE_BYTES)).isEqualTo(exact.get(Columns.WIRE_BYTES));
        assertThat(whole.get(Columns.DOORBELLS)).isEqualTo(exact.get(Columns.DOORBELLS));
    }

    @Test
    void aRailAllToAllFoldsWithPxn() {
        Plan plan =
                allToAll("mi355x-pollara", 4, "4MiB", "cluster.network.topology=rail cluster.network.nodes_per_leaf=2");
        assertThat(plan.notes()).anyMatch(note -> note.startsWith("PXN"));
        assertThat(Plans.pass(plan, true).opsRun() * 2)
                .isEqualTo(Plans.pass(plan, false).opsRun());
        assertThat(Plans.pass(plan, true).jobs().get(0).rounds())
                .isEqualTo(Plans.pass(plan, false).jobs().get(0).rounds());
    }

    @Test
    void aSampleOfTheNodesStandsForAllUnderJitter() {
        Plan plan = Plans.ideal(
                "kind: gin-put, pattern: ring, contexts: 1, puts: 256, bytes: 1MiB, rounds: 1, jitter: 50%",
                "cluster.nodes=512");
        Row sampled = Plans.row(plan);
        Row whole = new Simulator(false).evaluate(plan).rows().get(0);
        assertThat(sampled.get(Columns.FIDELITY)).contains("sampled-nodes");
        assertThat(sampled.get(Columns.TIME_US)).isCloseTo(whole.get(Columns.TIME_US), withinPercentage(2));
    }

    private static Plan allToAll(String profile, int nodes, String bytes, String settings) {
        return Plans.of(
                "cluster: {profile: " + profile + ", nodes: " + nodes
                        + "}\nworkload: {kind: collective, op: all-to-all, bytes: " + bytes + "}",
                settings.split(" "));
    }
}
