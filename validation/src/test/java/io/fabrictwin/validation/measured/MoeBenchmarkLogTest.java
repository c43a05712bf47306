package io.fabrictwin.validation.measured;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The logs are written in the benchmarks' formats, with made-up figures. */
class MoeBenchmarkLogTest {
    private static List<String> rows(String log, String... columns) {
        return Measurements.parse(log, Path.of("moe.log")).rows().stream()
                .map(measurement -> Stream.concat(
                                Stream.of("workload.op", "policy.moe_protocol", "time_us", "rdma_gb_per_s"),
                                Stream.of(columns))
                        .map(column -> measurement.row().cells().get(column))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void deepEpsNormalModeGivesItsBestKernelWithoutTheExchangeOfCounts() {
        assertThat(rows("""
                [config] num_tokens=4096, hidden=7168, num_topk_groups=2, num_topk=8
                [tuning] SMs 24, NVL chunk 4, RDMA chunk 4: 80 + 2500 us, 24.00 GB/s (RDMA), 80.00 GB/s (NVL)
                [tuning] Best dispatch (FP8): SMs 24, NVL chunk 8, RDMA chunk 20: 75 + 1500 us, 40.00 GB/s (RDMA), 130.00 GB/s (NVL)
                [tuning] Best combine: SMs 24, NVL chunk 2, RDMA chunk 12, 90.50 + 2900.50 us, 41.00 GB/s (RDMA), 131.00 GB/s (NVL)
                """, "workload.tokens", "workload.node_limit", "workload.dtype"))
                .containsExactly("dispatch per-node 1500 40 4096 2 fp8", "combine per-node 2900.5 41 4096 2 bf16");
    }

    @Test
    void theRanksOfTheLowLatencyModeAreAveraged() {
        assertThat(rows("""
                [rank 0] Dispatch + combine bandwidth: 60.00 GB/s, avg_t=330.00 us, min_t=300.00 us, max_t=360.00 us
                [rank 0] Dispatch bandwidth: 62.00 GB/s, avg_t=120.00 us | Combine bandwidth: 70.00 GB/s, avg_t=200.00 us
                [rank 1] Dispatch bandwidth: 58.00 GB/s, avg_t=130.00 us | Combine bandwidth: 68.00 GB/s, avg_t=210.00 us
                """)).containsExactly("dispatch per-expert 125 60", "combine per-expert 205 69");
    }

    @Test
    void deepEpsSecondVersionGivesItsRanksAndExperts() {
        assertThat(rows("""
                Config:
                 > Ranks: 2 x 8
                 > Experts: 8/256
                 > Tokens: 128 (max: 128), hidden: 7168
                   * EP:   0/16 | dispatch: 11 GB/s (SO), 40 GB/s (SU), 170.000 us, 6000000 bytes | copy: 900 GB/s, 9.000 us
                   - EP:   0/16 | expanded dispatch: 10 GB/s (SO), 39 GB/s (SU), 180.000 us, 6000000 bytes
                """, "ranks", "workload.experts", "workload.tokens"))
                .containsExactly("dispatch per-node 170 11 16 256 128");
    }

    @Test
    void morisTablesGiveTheirAverages() {
        assertThat(rows("""
                +---------------------------------------------------------------------------------------------+
                |                                     Dispatch Performance                                    |
                +---------+-----------------------+-----------------------+---------------------+-------------+
                | Metrics | RDMA Bandwidth (GB/s) | XGMI Bandwidth (GB/s) | LL Bandwidth (GB/s) | Latency (us) |
                |   Best  |           60          |          200          |         240         |     1000    |
                | Average |           55          |          180          |         220         |     1100    |
                """)).containsExactly("dispatch per-node 1100 55");
    }
}
