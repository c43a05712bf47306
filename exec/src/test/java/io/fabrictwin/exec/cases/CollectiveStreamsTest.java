package io.fabrictwin.exec.cases;

import static io.fabrictwin.exec.cases.Collectives.micros;
import static io.fabrictwin.exec.cases.Collectives.point;
import static io.fabrictwin.exec.cases.Collectives.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.check.Checker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Trees and chains with too many slices to list. */
class CollectiveStreamsTest {
    private static final String LISTED = "workload.max_slices=1000000";

    @ParameterizedTest
    @CsvSource({
        "mi355x-pollara, 5, all-reduce, 32M, env.NCCL_ALGO=Tree",
        "mi355x-pollara, 5, all-reduce, 32M, cluster.slow.nic=node2/nic3",
        "mi355x-pollara, 3, all-reduce, 6G, env.NCCL_ALGO=Tree",
        "h100-ib, 9, all-reduce, 4G, env.NCCL_ALGO=NVLSTree",
        "h100-ib, 5, broadcast, 4000000004, workload.root=13",
        "h100-ib, 5, reduce, 4G, cluster.slow.rank=20"
    })
    void aStreamMovesTheBytesOfEverySliceInTheirTime(String profile, int nodes, String op, String bytes, String set) {
        assertThat(streams(point(profile, nodes, 8, op, bytes, set).plan())).isTrue();
        Row streamed = simulate(profile, nodes, 8, op, bytes, set);
        Row listed = simulate(profile, nodes, 8, op, bytes, set, LISTED);

        assertThat(micros(streamed)).isCloseTo(micros(listed), withinPercentage(5));
        assertThat(streamed.find(Columns.WIRE_BYTES)).isEqualTo(listed.find(Columns.WIRE_BYTES));
    }

    @Test
    void aLanesOpsDoNotGrowWithTheBytesOrTheNodes() {
        Plan plan = point("mi355x-pollara", 1024, 8, "all-reduce", "256M").plan();

        assertThat(plan.lanes(8)).allMatch(lane -> lane.script().size() < 200);
    }

    @Test
    void theCheckerProvesNothingOfAStream() {
        Plan plan = point("mi355x-pollara", 5, 8, "all-reduce", "32M").plan();

        assertThat(new Checker().evaluate(plan).status()).isEqualTo(Status.UNKNOWN);
    }

    @ParameterizedTest
    @CsvSource({"policy.poster=executor", LISTED})
    void aRunOnDevicesOrABoundOnSlicesListsThem(String set) {
        assertThat(streams(
                        point("mi355x-pollara", 5, 8, "all-reduce", "32M", set).plan()))
                .isFalse();
    }

    private static boolean streams(Plan plan) {
        return plan.notes().stream().anyMatch(note -> note.contains("stand-in"));
    }
}
