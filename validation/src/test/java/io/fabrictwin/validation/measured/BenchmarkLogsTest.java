package io.fabrictwin.validation.measured;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.validation.Logs;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BenchmarkLogsTest {
    private static List<Double> times(String log) {
        return Logs.rows(log).stream().map(row -> row.get(Columns.TIME_US)).toList();
    }

    private static Map<String, String> first(String log) {
        return Logs.rows(log).get(0).cells();
    }

    private static String withoutPreamble(String log) {
        return log.substring(log.indexOf("#       size"));
    }

    @Test
    void ncclTestsGivesItsOpItsLayoutAndTheTimesOutOfPlace() {
        assertThat(times(Logs.NCCL)).containsExactly(0.25, 40.0, 100.0, 20000.0);
        assertThat(first(Logs.NCCL))
                .containsEntry("workload.op", "all-reduce")
                .containsEntry("ranks", "4")
                .containsEntry("cluster.nodes", "2")
                .containsEntry("cluster.gpus_per_node", "2");
        assertThat(Logs.read(Logs.NCCL).warnings()).isEmpty();
    }

    @Test
    void anOldTablesRoundingErrorIsNotAWrongResult() {
        assertThat(first(Logs.OLD_NCCL)).containsEntry("time_us", "50").containsEntry("status", "ok");
    }

    @Test
    void withoutAPreambleTheRanksFollowFromTheBandwidths() {
        Measurements read = Logs.read(withoutPreamble(Logs.NCCL));
        assertThat(read.rows().get(0).row().cells()).containsEntry("ranks", "4").doesNotContainKey("cluster.nodes");
        assertThat(read.notes()).singleElement().asString().contains("the study must give the nodes");
    }

    @Test
    void launchersAndLibrariesMayWriteIntoTheLog() {
        List<UnaryOperator<String>> changes = List.of(
                log -> log.replaceAll("(?m)^", " 0: "),
                log -> log.replaceAll("(?m)^", "[1,0]<stdout>:").replace("      -1", "      -1[1,0]<stdout>:"),
                log -> log.replace("      -1", "      -1node-a:11:12 [0] NCCL INFO Connected all rings\n"),
                log -> log.replace("\n", "\r\n"),
                log -> log.replace("\n", "\n[1700000000.1] [node-a:11:0] parser.c:20 UCX WARN unused variable\n"));
        changes.forEach(change -> assertThat(Logs.rows(change.apply(Logs.NCCL))).isEqualTo(Logs.rows(Logs.NCCL)));
    }

    @Test
    void oneFileMayHoldEveryBenchmark() {
        assertThat(Logs.rows(String.join("", Logs.BENCHMARKS)))
                .isEqualTo(Logs.BENCHMARKS.stream()
                        .flatMap(log -> Logs.rows(log).stream())
                        .toList());
    }

    @Test
    void wrongResultsAreFlagged() {
        Measurements read = Logs.read(Logs.NCCL.replace("15.57      0", "15.57     12"));
        assertThat(read.rows())
                .extracting(Measurement::status)
                .containsExactly(Status.OK, Status.OK, Status.RACE, Status.OK);
        assertThat(read.warnings()).singleElement().asString().contains("log.txt:15", "wrong results");
    }

    @Test
    void aLogThatWasCutShortIsFlagged() {
        Measurements read = Logs.read(Logs.NCCL.substring(0, Logs.NCCL.indexOf("53.69")));
        assertThat(read.rows()).hasSize(3);
        assertThat(read.warnings()).hasSize(2).allMatch(warning -> warning.contains("cut short"));
        assertThat(Logs.read(Logs.PERFTEST.substring(0, Logs.PERFTEST.indexOf(" 8000000")))
                        .warnings())
                .singleElement()
                .asString()
                .contains("cut short");
    }

    @Test
    void jsonLinesGiveOneRowForEachSize() {
        assertThat(Logs.rows(Logs.RCCL_JSON)).hasSize(1);
        assertThat(first(Logs.RCCL_JSON))
                .containsEntry("workload.op", "broadcast")
                .containsEntry("time_us", "12.5")
                .containsEntry("in_place_time_us", "11.5")
                .containsEntry("cluster.gpus_per_node", "8");
    }

    @Test
    void rcclsReportReadsTheSameAsCsvAndWithoutMpi() {
        Stream.of(
                        Logs.RCCL_CSV,
                        Logs.RCCL_CSV.replace("1, 8, 8, 1,", "8,"),
                        Logs.RCCL_JSON.replaceAll("\"nodes.*gpusPerRank\":1", "\"gpus\":8"))
                .forEach(log -> assertThat(first(log)).as(log).containsAllEntriesOf(first(Logs.RCCL_JSON)));
    }

    @Test
    void figuresForEachIterationAreNotTakenForTheSecondHalf() {
        String log = Logs.NCCL
                .replace("#wrong", "#wrong i_min i_max i_p99 i_cv%")
                .replaceAll("(\\.\\d\\d {6}0)(?=\\s)", "$1 1.00 2.00 2.00 3.00");
        assertThat(Logs.rows(log)).isEqualTo(Logs.rows(Logs.NCCL));
    }

    @Test
    void perftestBothWaysIsHalvedToOne() {
        assertThat(times(Logs.PERFTEST)).containsExactly(0.25, 0.25, 25.0, 200.0);
        assertThat(first(Logs.PERFTEST))
                .containsEntry("workload.direction", "both-ways")
                .containsEntry("workload.queue_pairs", "2")
                .containsEntry("workload.in_flight", "16");
    }

    @Test
    void perftestsMegabytesAreBinary() {
        String log = """
                RDMA_Read BW Test
                #bytes #iterations BW peak[MB/sec] BW average[MB/sec] MsgRate[Mpps]
                8388608 100 0.00 8000.00 0.001
                ---
                """;
        assertThat(times(log)).containsExactly(1000.0);
        assertThat(times(log.replace("MB/", "MiB/"))).containsExactly(1000.0);
        assertThat(first(log)).containsEntry("workload.verb", "read");
    }

    @Test
    void perftestsLatencyIsItsMedian() {
        assertThat(first(Logs.PERFTEST_LATENCY))
                .containsEntry("time_us", "3.5")
                .containsEntry("workload.kind", "ping-pong");
    }

    @Test
    void fabtestsSizesAreBinaryAndItsMegabytesDecimal() {
        assertThat(Logs.rows(Logs.FABTESTS))
                .extracting(row -> row.get(Columns.BYTES))
                .containsExactly(1536L, 1048576L);
        assertThat(times(Logs.FABTESTS)).containsExactly(2.0, 100.0);
        assertThat(first(Logs.FABTESTS)).containsEntry("workload.kind", "stream");
        assertThat(first(Logs.FI_PINGPONG))
                .containsEntry("workload.kind", "ping-pong")
                .containsEntry("time_us", "8");
    }

    @Test
    void osuGivesOneWay() {
        assertThat(times(Logs.OSU)).containsExactly(19.0, 22.0);
        assertThat(times(Logs.OSU_BOTH_WAYS)).containsExactly(100.0);
    }

    @Test
    void debugLinesMaySplitARowWhateverTheHostsName() {
        for (String host : List.of("node-a", "12ab34cd56ef", "10.0.0.7", "7", "0e5", "sum1")) {
            for (String start : List.of("", "[1,0]<stdout>:", "[2025-03-01 10:00:00] ")) {
                String message = start + host + ":11:12 [0] NCCL INFO Trees"
                        + " [0] 1/-1/-1->0->-1".repeat(host.equals("7") ? 110 : 1) + "\n";
                for (String log :
                        List.of(Logs.NCCL, Logs.NCCL.substring(Logs.NCCL.indexOf("           0 ")), Logs.OLD_NCCL)) {
                    String split = log.replaceAll(
                            "(?m)( -1|sum(?= +50)|\\.\\d\\d +(?:0|2e-07))(?= |$)", "$1" + message + message);
                    assertThat(Logs.rows(split)).as(start + host).isEqualTo(Logs.rows(log));
                    assertThat(Logs.read(split).warnings()).isEmpty();
                }
            }
        }
    }

    @Test
    void aRowWhoseTimeAndBandwidthDisagreeIsFlagged() {
        Logs.BENCHMARKS.forEach(log -> assertThat(Logs.read(log).warnings()).isEmpty());
        Stream.of(
                        Logs.NCCL.replace("20000   53.69", "2000   53.69"),
                        Logs.RCCL_JSON.replace("12.5", "125"),
                        Logs.PERFTEST.replace("0.080000", "0.800000"),
                        Logs.FABTESTS.replace("100.00", "800.00"))
                .forEach(log -> assertThat(Logs.read(log).warnings())
                        .singleElement()
                        .asString()
                        .contains("disagree"));
    }

    @Test
    void anAllToAllWithAnEditedCountIsToldFromSendRecvByItsBusBandwidth() {
        assertThat(first("8000000000 2000000000 float none -1 10000 800.00 600.00 0 10000 800.00 600.00 N/A\n"))
                .containsEntry("workload.op", "all-to-all")
                .containsEntry("ranks", "4");
    }

    @Test
    void theJsonReportOfNcclTestsGivesItsRowsAndRanks() {
        String report = """
                {"version":2,"start_time":"x","env":["HOME=/x","NCCL_ALGO=Ring"],"nccl_version":22902,
                 "config":{"nthreads":2,"ngpus":1,"devices":[{"rank":0,"hostname":"a"},{"rank":2,"hostname":"b"}]},
                 "results":[{"size":1048576,"count":262144,"type":"float","redop":"sum","root":"    -1",
                   "out_of_place":{"time":100.0,"alg_bw":10.48576,"bus_bw":15.72864,"nwrong":0.0},
                   "in_place":{"time":101.0,"alg_bw":10.38194,"bus_bw":15.57291,"nwrong":0.0},"experiment_name":"AllReduce"}],
                 "out_of_bounds":{"count":0,"okay":true}}
                """;
        assertThat(Logs.read(report).warnings()).isEmpty();
        assertThat(first(report))
                .containsEntry("workload.op", "all-reduce")
                .containsEntry("cluster.nodes", "2")
                .containsEntry("cluster.gpus_per_node", "2")
                .containsEntry("env.NCCL_ALGO", "Ring")
                .containsEntry("time_us", "100")
                .containsEntry("in_place_time_us", "101");
        assertThat(first(report.replace("\"nwrong\":0.0", "\"nwrong\":3.0"))).containsEntry("status", "race");
        assertThat(first(report.replace("\"version\":2,", "\"args\":[NaN],"))).isEqualTo(first(report));
        assertThatThrownBy(() -> Logs.read(report + report)).hasMessageContaining("more follows it");
        assertThatThrownBy(() -> Logs.read(report.substring(0, 300))).hasMessageContaining("cut short");
    }

    @Test
    void theLibrarysChoiceIsReadInEachOfItsForms() {
        String said = "# Using devices\nnode-a:11:11 [0] NCCL INFO ";
        Stream.of(
                        Logs.NCCL.replace(
                                "# Using devices",
                                said + "AllReduce: 1024 Bytes -> Algo TREE proto LL128 channel{Lo..Hi}={0..1}"),
                        Logs.NCCL.replace("# Using devices", said + "1024 Bytes -> Algo 0 proto 1 time 7.1"),
                        Logs.NCCL
                                .replaceAll("(?m)#wrong$", "#wrong algo proto nchannels")
                                .replace("0.02    0.04      0", "0.02 0.04 0 TREE LL128 2"))
                .forEach(log -> {
                    assertThat(Logs.rows(log).get(1).cells())
                            .containsEntry("logged_algorithm", "Tree")
                            .containsEntry("logged_protocol", "LL128");
                    assertThat(Logs.rows(log).get(2).cells()).doesNotContainKey("logged_algorithm");
                });
    }

    @Test
    void theRecordsOfRcclTestsMayBeOneArray() {
        assertThat(first("""
                [
                  {"name": "AllReduce", "nodes": 1, "ranks": 8, "size": 1000, "inPlace": 0,
                   "time": 10.0, "algBw": 0.1, "busBw": 0.175},
                  {"name": "AllReduce", "nodes": 1, "ranks": 8, "size": 1000, "inPlace": 1,
                   "time": 11.0, "algBw": 0.09, "busBw": 0.16}
                ]
                """))
                .containsEntry("ranks", "8")
                .containsEntry("time_us", "10")
                .containsEntry("in_place_time_us", "11");
    }
}
