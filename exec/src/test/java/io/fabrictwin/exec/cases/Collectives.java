package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.sim.Simulator;
import java.nio.file.Path;

/** One call of a collective, for tests. */
final class Collectives {
    static final double GIB = Size.GIB;

    private Collectives() {}

    static Point point(String profile, int nodes, int gpus, String op, String bytes, String... more) {
        return Study.parse("", Path.of("study.yaml"))
                .with(
                        "workload.kind=collective",
                        "cluster.profile=" + profile,
                        "cluster.nodes=" + nodes,
                        "cluster.gpus_per_node=" + gpus,
                        "workload.op=" + op,
                        "workload.bytes=" + bytes)
                .with(more)
                .points()
                .get(0);
    }

    static Row simulate(String profile, int nodes, int gpus, String op, String bytes, String... more) {
        Row row = new Simulator()
                .evaluate(point(profile, nodes, gpus, op, bytes, more).plan())
                .rows()
                .get(0);
        assertThat(row.find(Columns.STATUS)).contains(Status.OK);
        return row;
    }

    static double micros(Row row) {
        return row.find(Columns.TIME_US).orElseThrow();
    }

    static double bus(Row row) {
        return row.find(Columns.BUS_GB_PER_S).orElseThrow();
    }

    static String bottleneck(Row row) {
        return row.find(Columns.BOTTLENECK).orElseThrow();
    }
}
