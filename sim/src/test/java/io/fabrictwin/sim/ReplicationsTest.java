package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Study;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplicationsTest {
    private static final String HASHED = """
            cluster:
              {profile: ideal, nodes: 8, network: {topology: fat-tree, nodes_per_leaf: 4, oversubscription: 2, routing: hash}}
            workload: {kind: gin-put, pattern: all-pairs, bytes: 8MiB}
            seed: 7
            """;

    @Test
    void theRowHasTheBestMedianAndWorstOfTheSeeds() {
        double[] times = IntStream.range(7, 12)
                .mapToDouble(seed -> Plans.micros(Plans.of(HASHED, "seed=" + seed)))
                .sorted()
                .toArray();
        Row row = evaluate("replications=5").rows().get(0);
        assertThat(times[0]).isLessThan(times[4]);
        assertThat(row.get(Columns.TIME_US_MIN)).isEqualTo(times[0]);
        assertThat(row.get(Columns.TIME_US)).isCloseTo(times[2], withinPercentage(1e-6));
        assertThat(row.get(Columns.TIME_US_MAX)).isEqualTo(times[4]);
        assertThat(row.get(Columns.GB_PER_S))
                .isCloseTo(row.get(Columns.BYTES) / times[2] / 1e3, withinPercentage(1e-4));
    }

    @Test
    void oneReplicationHasNoSpread() {
        assertThat(evaluate().rows().get(0).find(Columns.TIME_US_MIN)).isEmpty();
    }

    @Test
    void aStudyThatNoSeedMovesIsToldSo() {
        assertThat(evaluate("replications=3", "cluster.network.routing=spray").notes())
                .anyMatch(note -> note.contains("All 3 replications took the same time"));
    }

    private static Outcome evaluate(String... settings) {
        return Study.parse(HASHED, Path.of("s.yaml"))
                .with(settings)
                .points()
                .get(0)
                .evaluate(new Simulator())
                .outcome();
    }
}
