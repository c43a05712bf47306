package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.units.Size;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a plan asks of hosts: a process and some memory for each rank that takes part. */
public record Footprint(Cluster cluster, List<Rank> ranks) {
    /** A rank's JVM, provider and queues. */
    private static final long PROCESS_BYTES = 64 * Size.MIB;

    public record Rank(int rank, long hostBytes, long gpuBytes) {}

    public static Footprint of(Survey survey) {
        return new Footprint(
                survey.plan().cluster(),
                survey.parts().stream()
                        .map(part -> new Rank(
                                part.rank(),
                                PROCESS_BYTES + part.layout().hostBytes(),
                                part.layout().gpuBytes()))
                        .toList());
    }

    /** The ranks of each node that has any. */
    public List<List<Rank>> byNode() {
        return List.copyOf(ranks.stream()
                .collect(Collectors.groupingBy(rank -> cluster.nodeOf(rank.rank()), TreeMap::new, Collectors.toList()))
                .values());
    }

    public static long hostBytes(List<Rank> ranks) {
        return ranks.stream().mapToLong(Rank::hostBytes).sum();
    }

    /** Refuses at once what the kernel would end by killing a process. */
    public static void requireMemory(List<Rank> ranks, String host, long freeBytes) {
        if (hostBytes(ranks) > freeBytes) {
            throw new HostException(ranks.size() + " ranks need " + Size.format(hostBytes(ranks)) + " of memory on "
                    + host + ", which has " + Size.format(freeBytes)
                    + " free; use fewer ranks or bytes, or more hosts under srun or mpirun");
        }
    }
}
