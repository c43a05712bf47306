package io.fabrictwin.validation.refit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AlphaBetaTest {
    /** 5 us for each doubling, and 80% of one 400 Gb/s NIC a node. */
    private static List<MeasuredPoint> rows(int nodes) {
        String table = LongStream.of(1_000, 100_000, 10_000_000, 1_000_000_000)
                .mapToObj(bytes ->
                        bytes + "," + (5 * Math.log(nodes) / Math.log(2) + 2.0 * (nodes - 1) / nodes * bytes / 40e3))
                .collect(Collectors.joining("\n", "bytes,time_us\n", "\n"));
        return Lab.pair(
                        Lab.study(
                                "{cluster: {profile: h100-ib, gpus_per_node: 1}, workload.kind: collective}",
                                "cluster.nodes=" + nodes),
                        table)
                .rows();
    }

    @Test
    void itsOwnLawIsRecoveredAndCarriedToAnotherScale() {
        AlphaBeta baseline = new AlphaBeta(rows(2));
        assertThat(rows(16))
                .allSatisfy(row -> assertThat(baseline.residual(row)).isCloseTo(0, within(1e-3)));
    }
}
