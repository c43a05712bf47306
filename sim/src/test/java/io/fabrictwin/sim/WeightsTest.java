package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.shortcut.ShortPlan;
import io.fabrictwin.sim.shortcut.Weights;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bundles, and ops that stand for several. */
class WeightsTest {
    private static final int CHANNELS = 4;
    private static final long MIB = 1 << 20;

    /** The first job has four channels and the second one, so on a shared link the first gets four fifths. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "cluster.nodes=3 cluster.gpus_per_node=1",
                "cluster.nodes=3 cluster.gpus_per_node=1 cluster.nics_per_gpu=2",
                "cluster.nodes=1 cluster.gpus_per_node=4",
                "cluster.nodes=3 cluster.gpus_per_node=2 cluster.slow.nic=node1/nic1"
            })
    void aBundleKeepsItsShareAndItsCounts(String settings) {
        Plan plan = new CreditPlans(settings.split(" "))
                .chain(CHANNELS, 20, 4 * MIB)
                .chain(1, 20, 4 * MIB)
                .build();
        Outcome whole = Simulator.exact().evaluate(plan);
        Outcome bundled = new Simulator().evaluate(bundled(plan));
        Row row = bundled.rows().get(0);
        assertThat(row.get(Columns.TIME_US)).isCloseTo(whole.rows().get(0).get(Columns.TIME_US), withinPercentage(2));
        assertThat(row.get(Columns.FIDELITY)).isEqualTo("bundled");
        assertThat(payloads(bundled)).isEqualTo(payloads(whole));
    }

    @Test
    void anOpThatRepeatsMultipliesItsBytesAndItsSignal() {
        Plan base = Plans.program("{rank: 0, ops: [{put: {to: 1, from: a, into: b, signal: s}}]}");
        double once = Plans.micros(base);
        Plan repeated = Plans.withLanes(
                base,
                rank -> List.of(Lane.of("lane", 0, Script.of(op -> (rank == 0
                                ? op.put(0, 1)
                                        .from(0, 0, 0, 50_000)
                                        .into(1, 1, 0, 50_000)
                                        .signal(0)
                                        .repeats(10)
                                        .rate(25e9)
                                : op.await(0, 10))
                        .legs(1)))));
        assertThat(Plans.micros(repeated)).isCloseTo(once - 1 + 20, within(1e-6));
        assertThat(Plans.row(repeated).get(Columns.WIRE_BYTES)).isEqualTo(500_000);
    }

    private static List<String> payloads(Outcome outcome) {
        return outcome.telemetry().counters().stream()
                .map(row -> row.get(Telemetry.RESOURCE) + " " + row.get(Telemetry.PAYLOAD_BYTES) + " "
                        + row.get(Telemetry.WQES))
                .toList();
    }

    private static ShortPlan bundled(Plan plan) {
        Weights weights = new Weights() {
            @Override
            public int lanes(int rank, int place) {
                return place == 0 ? CHANNELS : 1;
            }

            @Override
            public int[] queuePairs(int rank, int context, int peer) {
                return context == 0 ? IntStream.range(0, CHANNELS).toArray() : new int[] {context};
            }
        };
        Plan fewer = Plans.withLanes(
                plan, rank -> List.of(plan.lanes(rank).get(0), plan.lanes(rank).get(CHANNELS)));
        return new ShortPlan(fewer, weights, List.of("bundled"));
    }
}
