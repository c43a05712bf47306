package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.fold.NodeFold;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FoldingTest {
    private static final String RING = "kind: collective, op: all-reduce, bytes: 1GiB";

    @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void foldingChangesNothing(@ForAll long seed) {
        RandomStudy study = new RandomStudy(seed);
        assertSameFoldedOrNot(study.plan(), study.toString());
    }

    @Test
    void manyOfTheRandomStudiesFold() {
        assertThat(IntStream.range(0, 60)
                        .mapToObj(seed -> new RandomStudy(seed).plan())
                        .filter(plan -> NodeFold.of(plan, plan.fabric()).copies() > 1))
                .hasSizeGreaterThan(10);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workload.straggler.delay=1us workload.straggler.rank=3 | rank 3 straggles
            workload.jitter=5% | there is jitter
            cluster.slow.nic=node2/nic0 | node2/nic0 is slowed
            cluster.network.topology=fat-tree cluster.network.routing=hash | flows are hashed
            workload.op=broadcast | different work
            """)
    void aPlanPastTheLimitSaysWhatKeptItFromFolding(String settings, String obstacle) {
        Plan plan = Plans.ideal(RING, ("cluster.nodes=64 " + settings).split(" "));
        assertThat(NodeFold.of(plan, plan.fabric()).obstacle()).contains(obstacle);
        if (!settings.contains("broadcast")) {
            Script endless = Script.times(1L << 32, (index, op) -> op.put(0, 1));
            assertThatThrownBy(
                            () -> Plans.simulate(Plans.withLanes(plan, rank -> List.of(Lane.of("puts", 0, endless)))))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("million transfers", "limit", obstacle);
        }
    }

    @Test
    void theRefusalNamesTheFlagThatTurnedFoldingOff() {
        Plan plan = Plans.ideal(RING, "cluster.nodes=65536");
        assertThatThrownBy(() -> new Simulator(false).evaluate(plan)).hasMessageContaining("--no-folding");
        assertThat(Plans.row(plan).get(Columns.STATUS)).isEqualTo(Status.OK);
    }

    @Test
    void anAllToAllThatWouldFillTheMemoryIsRefusedBeforeItStarts() {
        Plan plan = Plans.ideal(
                "kind: collective, op: all-to-all, bytes: 1GiB, straggler: {delay: 1us}", "cluster.nodes=4096");
        assertThatThrownBy(() -> Plans.simulate(plan)).hasMessageContainingAll("17 million queue pairs", "straggles");
    }

    @ParameterizedTest
    @CsvSource({"flat, 64", "fat-tree, 16", "rail, 16"})
    void aClusterFoldsOntoOneGroupOfLeaves(String topology, int copies) {
        Plan plan = Plans.ideal(
                RING,
                "cluster.nodes=64",
                "cluster.gpus_per_node=2",
                "cluster.network.topology=" + topology,
                "cluster.network.nodes_per_leaf=4");
        assertThat(NodeFold.of(plan, plan.fabric()).copies()).isEqualTo(copies);
    }

    /** Flows in a crowd get their timers late, which must change no time. */
    @ParameterizedTest
    @ValueSource(strings = {"flat", "fat-tree"})
    void crowdedLinksFoldExactlyToo(String topology) {
        assertSameFoldedOrNot(
                Plans.ideal(
                        "kind: gin-put, pattern: all-pairs, contexts: 12, puts: 2, bytes: 1000000007",
                        "cluster.nodes=12",
                        "cluster.proxy.post_cost=30ns",
                        "cluster.network.topology=" + topology,
                        "cluster.network.nodes_per_leaf=4",
                        "cluster.network.oversubscription=2"),
                topology);
    }

    /** Two lanes stream into one buffer from its two ends, at one pace, and meet only in the middle. */
    @Test
    void aRaceInOneStepOfManyIsNotSkipped() {
        Plan plan = withLanes(rank -> rank > 0 ? List.of() : List.of(sweeping(0, 0, 1), sweeping(1, 998, -1)));
        assertThat(Plans.simulate(plan).status()).isEqualTo(Status.RACE);
    }

    @Test
    void aFalsePromiseOfSymmetryIsNoticed() {
        Plan uneven = withLanes(rank -> List.of(Lane.of("lane", 0, Script.of(op -> op.put(0, 1 - rank)
                .from(rank, 0, 0, 50 + 50L * rank)
                .into(1 - rank, 1, 0, 50 + 50L * rank)))));
        Plan promised =
                Plans.with(uneven, List.of(uneven.jobs().get(0).withSymmetry(Symmetry.NODES)), uneven.lanesByRank());
        assertSameFoldedOrNot(promised, "a false promise");
    }

    private static Lane sweeping(int context, long first, long step) {
        return Lane.of("lane " + context, 0, Script.loop(1000, 2, (turn, index, op) -> {
            if (index == 0) {
                op.put(context, 1)
                        .from(0, 0, turn * 50, 50)
                        .into(1, 1, Math.floorMod(first + turn * step, 1000) * 50L, 50);
            } else {
                op.flush(context);
            }
        }));
    }

    private static Plan withLanes(IntFunction<List<Lane>> lanes) {
        Plan plan = Plans.program("{rank: 0, ops: [{put: {to: 1}}, {put: {to: 1, context: 1}}]}");
        return Plans.withLanes(plan, lanes);
    }

    private static void assertSameFoldedOrNot(Plan plan, String what) {
        Outcome folded = new Simulator(true).evaluate(plan);
        Outcome whole = new Simulator(false).evaluate(plan);
        if (!folded.rows()
                .get(0)
                .get(Columns.FIDELITY)
                .equals(whole.rows().get(0).get(Columns.FIDELITY))) {
            // Another short cut has been taken, and has owned up to it.
            assertThat(folded.rows().get(0).get(Columns.TIME_US))
                    .as(what)
                    .isCloseTo(whole.rows().get(0).get(Columns.TIME_US), withinPercentage(2));
            return;
        }
        assertThat(folded.rows()).as(what).isEqualTo(whole.rows());
        assertThat(folded.findings()).as(what).isEqualTo(whole.findings());
        assertThat(folded.notes()).as(what).isEqualTo(whole.notes());
        // The timeline is left out, since it follows a few of whichever ranks are simulated.
        assertThat(folded.telemetry().counters())
                .as(what)
                .isEqualTo(whole.telemetry().counters());
        assertThat(folded.telemetry().memory())
                .as(what)
                .isEqualTo(whole.telemetry().memory());
        assertThat(folded.telemetry().traffic())
                .as(what)
                .isEqualTo(whole.telemetry().traffic());
    }
}
