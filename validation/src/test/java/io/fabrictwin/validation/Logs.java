package io.fabrictwin.validation;

import io.fabrictwin.model.result.Row;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.measured.Measurements;
import java.nio.file.Path;
import java.util.List;

/** Logs in each benchmark's format, with figures made up for the tests. */
public final class Logs {
    public static final String NCCL = """
            # Collective test starting: all_reduce_perf
            # nThread 1 nGpus 1 minBytes 0 maxBytes 1073741824 step: 2(factor) warmup iters: 5 iters: 20
            #
            # Using devices
            #  Rank  0 Group  0 Pid     11 on     node-a device  0 [0000:05:00] GPU
            #  Rank  1 Group  0 Pid     12 on     node-a device  1 [0000:15:00] GPU
            #  Rank  2 Group  0 Pid     13 on     node-b device  0 [0000:05:00] GPU
            #  Rank  3 Group  0 Pid     14 on     node-b device  1 [0000:15:00] GPU
            #
            #                                                      out-of-place                       in-place
            #       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
            #        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)
                       0             0     float     sum      -1     0.25    0.00    0.00      0     0.24    0.00    0.00      0
                    1024           256     float     sum      -1    40.00    0.03    0.04      0    41.00    0.02    0.04      0
                 1048576        262144     float     sum      -1    100.0   10.49   15.73      0    101.0   10.38   15.57      0
              1073741824     268435456     float     sum      -1    20000   53.69   80.53      0    20100   53.42   80.13      0
            # Out of bounds values : 0 OK
            # Avg bus bandwidth    : 24.0
            """;

    public static final String OLD_NCCL = """
            #   Rank  0 Pid     21 on node-a device  0 [0x10] GPU
            #   Rank  1 Pid     22 on node-b device  0 [0x10] GPU
            #       size         count    type   redop     time   algbw   busbw  error     time   algbw   busbw  error
            node-a:21:21 [0] NCCL INFO Launch mode Parallel
                    4096          1024   float     sum    50.00    0.08    0.08  2e-07    51.00    0.08    0.08  1e-07
            # Out of bounds values : 0 OK
            """;

    public static final String RCCL_JSON = """
            {"name":"Broadcast", "nodes":1, "ranks":8, "ranksPerNode":8, "gpusPerRank":1, "size":4096, "type":"float", "redop":"none", "inPlace":0, "time":12.5, "algBw":0.33, "busBw":0.33, "wrong":"0"}
            {"name":"Broadcast", "nodes":1, "ranks":8, "ranksPerNode":8, "gpusPerRank":1, "size":4096, "type":"float", "redop":"none", "inPlace":1, "time":11.5, "algBw":0.36, "busBw":0.36, "wrong":"0"}
            """;

    public static final String RCCL_CSV = """
            numCycle, collective, ranks, rankspernode, gpusperrank, size, type, redop, inplace, time, algbw, busbw, #wrong
            0, "Broadcast", 1, 8, 8, 1, 4096, "float", "none", 0, 12.5, 0.33, 0.33, "0"
            0, "Broadcast", 1, 8, 8, 1, 4096, "float", "none", 1, 11.5, 0.36, 0.36, "0"
            """;

    public static final String PERFTEST = """
            ---------------------------------------------------------------------------------------
                                RDMA_Write Bidirectional BW Test
             Number of qps   : 2\t\tTransport type : IB
             TX depth        : 16
            ---------------------------------------------------------------------------------------
             #bytes     #iterations    BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]
             2          5000             0.13               0.13   \t\t   8.000000
             64         5000             4.10               4.10   \t\t   8.000000
             1000000    5000             0.00               640.00 \t\t   0.080000
             8000000    5000             0.00               640.00 \t\t   0.010000
            ---------------------------------------------------------------------------------------
            """;

    public static final String PERFTEST_LATENCY = """
                                Send Latency Test
             #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]    t_avg[usec]    t_stdev[usec]
             2       1000          3.10          900.00      3.50    \t       4.40       \t28.00
            ---------------------------------------------------------------------------------------
            """;

    public static final String FABTESTS = """
            bytes   iters   total       time     MB/sec    usec/xfer   Mxfers/sec
            1.5k    20k     29m         0.04s    768.00       2.00       0.50
            1m      200     200m        0.02s  10485.76     100.00       0.01
            """;

    public static final String FI_PINGPONG = """
            bytes   #sent   #ack     total       time     MB/sec    usec/xfer   Mxfers/sec
            64      10      =10      1.2k        0.00s      8.00       8.00       0.12
            """;

    public static final String OSU = """
            # OSU MPI Latency Test v7.3
            # Size          Latency (us)
            0                      19.00
            1024                   22.00
            """;

    public static final String OSU_BOTH_WAYS = """
            # OSU MPI Bi-Directional Bandwidth Test v7.3
            # Size      Bandwidth (MB/s)
            1000000             20000.00
            """;

    public static final String TABLE = """
            arm,bytes,gb_per_s
            old,4000000,20.5
            new,4000000,40
            """;

    public static final List<String> BENCHMARKS = List.of(
            NCCL, OLD_NCCL, RCCL_JSON, RCCL_CSV, PERFTEST, PERFTEST_LATENCY, FABTESTS, FI_PINGPONG, OSU, OSU_BOTH_WAYS);

    private Logs() {}

    public static Measurements read(String text) {
        return Measurements.parse(text, Path.of("log.txt"));
    }

    /** The rows without the lines that they stood on. */
    public static List<Row> rows(String text) {
        return read(text).rows().stream().map(Measurement::row).toList();
    }
}
