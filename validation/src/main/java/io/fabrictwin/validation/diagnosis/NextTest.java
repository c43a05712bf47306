package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.units.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A benchmark that could tell causes apart.
 *
 * @param command to run on the cluster
 * @param where on which nodes or NICs
 * @param settings what makes the twin simulate it, as {@code KEY=VALUE}
 */
public record NextTest(String command, String where, List<String> settings) {
    private static final String LARGE = "128M";

    /** Those that the cluster has the parts for, the least trouble first. */
    static List<NextTest> on(Cluster cluster) {
        int nodes = cluster.nodes();
        int gpus = cluster.gpusPerNode();
        List<NextTest> tests = new ArrayList<>();
        if (gpus > 1) {
            tests.add(collective("all_reduce_perf", "all-reduce", 1, gpus, LARGE, "on each node in turn"));
            tests.add(collective("alltoall_perf", "all-to-all", 1, gpus, LARGE, "on each node in turn"));
        }
        if (nodes > 1) {
            String flag = cluster.interconnect().kind() == Interconnect.Kind.XGMI ? " --use_rocm=0" : " --use_cuda=0";
            tests.add(perftest("gpu", 2, "8M", flag));
            tests.add(perftest("host", 2, "8M", ""));
            tests.add(perftest("host", 1, "8M", ""));
            tests.add(collective("all_reduce_perf", "all-reduce", nodes, 1, LARGE, "with each GPU of a node in turn"));
            tests.add(collective("alltoall_perf", "all-to-all", nodes, gpus, LARGE, "on all nodes"));
        }
        for (String size : List.of("8", "1M", LARGE)) {
            tests.add(collective("all_reduce_perf", "all-reduce", nodes, gpus, size, "on all nodes"));
            tests.add(collective(
                    "all_gather_perf", "all-gather", nodes, gpus, size.equals("8") ? "4K" : size, "on all nodes"));
        }
        return tests;
    }

    private static NextTest collective(String program, String op, int nodes, int gpus, String size, String where) {
        return new NextTest(
                "mpirun -np " + nodes * gpus + " -N " + gpus + " " + program + " -b " + size + " -e " + size,
                where,
                settings("collective", nodes, gpus, size, "workload.op=" + op));
    }

    private static NextTest perftest(String memory, int queuePairs, String size, String flag) {
        return new NextTest(
                "ib_write_bw -d NIC -s " + Size.parse(size) + " -q " + queuePairs + flag + " PEER",
                "on each NIC in turn",
                settings("stream", 2, 1, size, "workload.memory=" + memory, "workload.queue_pairs=" + queuePairs));
    }

    private static List<String> settings(String kind, int nodes, int gpus, String size, String... more) {
        return Stream.concat(
                        Stream.of(
                                "workload.kind=" + kind,
                                "cluster.nodes=" + nodes,
                                "cluster.gpus_per_node=" + gpus,
                                "workload.bytes=" + size,
                                "workload.rounds=1"),
                        Stream.of(more))
                .toList();
    }

    /** As a line for a shell. */
    @Override
    public String toString() {
        return command + " # " + where;
    }
}
