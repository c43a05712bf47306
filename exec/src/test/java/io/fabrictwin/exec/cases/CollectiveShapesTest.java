package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.sim.Simulator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded shapes and settings that nobody would pick by hand. */
class CollectiveShapesTest {
    private static final int SHAPES = 60;

    private final Random random = new Random(5);

    @Test
    void everyShapeEndsWellAndFoldsExactly() {
        for (int i = 0; i < SHAPES; i++) {
            String profile = oneOf("mi355x-pollara", "mi300x-roce", "h100-ib", "p5-efa", "ideal");
            int nodes = 1 + random.nextInt(6);
            int gpus = 1 + random.nextInt(nodes > 3 ? 4 : 9);
            String op = oneOf(
                    "all-reduce",
                    "all-reduce",
                    "all-gather",
                    "reduce-scatter",
                    "broadcast",
                    "reduce",
                    "all-to-all",
                    "send-recv");
            String bytes = String.valueOf((long) Math.pow(2, 27 * random.nextDouble()));
            String[] settings = Stream.of(
                            "env.NCCL_ALGO=" + oneOf("Ring", "Tree"),
                            "env.NCCL_PROTO=" + oneOf("LL", "LL128", "Simple"),
                            "env.NCCL_MAX_NCHANNELS=" + oneOf("1", "3", "5"),
                            "env.NCCL_IB_QPS_PER_CONNECTION=" + oneOf("1", "3"),
                            "env.NCCL_NET=Socket",
                            "cluster.network.topology=" + oneOf("rail", "fat-tree"),
                            "cluster.network.nodes_per_leaf=" + oneOf("1", "2"),
                            "cluster.network.routing=hash",
                            "cluster.gpus_per_nic=" + oneOf("2", "3"),
                            "cluster.nics_per_gpu=3",
                            "cluster.interconnect.kind=" + oneOf("pcie", "xgmi", "nvswitch"),
                            "cluster.slow.rank=0",
                            "workload.memory=host")
                    .filter(setting -> random.nextInt(3) == 0)
                    .toArray(String[]::new);
            String what =
                    List.of(profile, nodes, gpus, op, bytes, List.of(settings)).toString();
            Plan plan =
                    Collectives.point(profile, nodes, gpus, op, bytes, settings).plan();
            Outcome folded = new Simulator().evaluate(plan);
            assertThat(folded.status()).as(what).isEqualTo(Status.OK);
            Row quick = folded.rows().get(0);
            Row full = new Simulator(false).evaluate(plan).rows().get(0);
            if (Stream.of(quick, full).allMatch(row -> row.get(Columns.FIDELITY).equals("exact"))) {
                assertThat(quick).as(what).isEqualTo(full);
            } else {
                assertThat(Collectives.micros(quick)).as(what).isCloseTo(Collectives.micros(full), withinPercentage(2));
            }
        }
    }

    private String oneOf(String... words) {
        return words[random.nextInt(words.length)];
    }
}
