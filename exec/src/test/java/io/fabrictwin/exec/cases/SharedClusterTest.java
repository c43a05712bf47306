package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedClusterTest {
    @TempDir
    Path out;

    @Test
    void twoEqualWorkloadsHalveEachOthersShare() {
        String study = """
                cluster: {profile: ideal, nodes: 4}
                workload: {kind: collective, bytes: 1GB}
                workloads:
                  one: {op: send-recv}
                  two: {op: send-recv}
                """;
        List<Row> rows = new Simulator()
                .evaluate(Study.parse(study, Path.of("s.yaml")).points().get(0).plan())
                .rows();
        assertThat(rows).map(row -> row.find(Columns.JOB).orElseThrow()).containsExactly("one", "two");
        assertThat(rows).allSatisfy(row -> assertThat(Collectives.micros(row))
                .isCloseTo(2 + 2e9 / 50_000, withinPercentage(0.001)));
    }

    @Test
    void putsBesideAnAllReduceGetTheirOwnRowsAndSlowIt() {
        Cli.run("simulate", Cli.example("shared-cluster.yaml"), "--out", out).exited(0);
        List<Map<String, String>> rows = Cli.table(out.resolve("results.csv"));
        List<Double> gradients = rows.stream()
                .filter(row -> row.get("job").equals("gradients"))
                .map(row -> Double.valueOf(row.get("time_us")))
                .toList();
        double alone = Collectives.micros(Collectives.simulate("mi355x-pollara", 2, 8, "all-reduce", "1GiB"));
        assertThat(rows)
                .filteredOn(row -> row.get("job").equals("experts"))
                .hasSize(3)
                .allMatch(row -> row.get("bus_gb_per_s").isEmpty());
        assertThat(gradients).hasSize(3).isSorted();
        assertThat(gradients.get(0)).isCloseTo(alone, withinPercentage(1));
        assertThat(gradients.get(2)).isGreaterThan(1.2 * alone);
    }

    @Test
    void theCheckerProvesBothAtOnce() {
        Cli.run(
                        "check",
                        Cli.example("shared-cluster.yaml"),
                        "--out",
                        out,
                        "--set",
                        "cluster.gpus_per_node=2",
                        "--set",
                        "workloads.experts.bytes=4KiB",
                        "--set",
                        "workloads.gradients.bytes=64KiB")
                .exited(0);
        assertThat(Cli.table(out.resolve("results.csv")))
                .map(row -> row.get("job") + " " + row.get("status"))
                .containsExactly("gradients ok", "experts ok");
    }
}
