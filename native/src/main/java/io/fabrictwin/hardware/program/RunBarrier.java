package io.fabrictwin.hardware.program;

import io.fabrictwin.model.hardware.Cluster;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Who signals whom in the barrier between runs. It must work on a fabric that has no path between rails.
 *
 * <p>Each node has a leader, on the same rail in every node if the plan's ranks allow it. A node's other ranks report to
 * it through shared memory, the leaders run a dissemination barrier over their NICs, and each then releases its node.
 */
final class RunBarrier {
    private final Map<Integer, Role> roles = new HashMap<>();
    private final int steps;
    private final int flags;

    /**
     * @param followers the node's other ranks
     * @param peers whom the leader signals at each step; step i uses flag i
     */
    record Role(int leader, List<Integer> followers, List<Integer> peers) {}

    RunBarrier(Cluster cluster, Collection<Integer> ranks) {
        List<List<Integer>> nodes = List.copyOf(ranks.stream()
                .collect(Collectors.groupingBy(cluster::nodeOf, TreeMap::new, Collectors.toList()))
                .values());
        Optional<Integer> rail = nodes.get(0).stream()
                .map(cluster::gpuOf)
                .filter(gpu ->
                        nodes.stream().allMatch(node -> node.stream().anyMatch(rank -> cluster.gpuOf(rank) == gpu)))
                .findFirst();
        List<Integer> leaders = nodes.stream()
                .map(node -> node.stream()
                        .filter(rank -> rail.isEmpty() || cluster.gpuOf(rank) == rail.get())
                        .findFirst()
                        .orElseThrow())
                .toList();
        steps = Integer.SIZE - Integer.numberOfLeadingZeros(nodes.size() - 1);
        flags = steps + nodes.stream().mapToInt(List::size).max().orElseThrow();
        for (int i = 0; i < nodes.size(); i++) {
            int node = i;
            int leader = leaders.get(node);
            Role role = new Role(
                    leader,
                    nodes.get(node).stream().filter(rank -> rank != leader).toList(),
                    IntStream.range(0, steps)
                            .mapToObj(step -> leaders.get((node + (1 << step)) % leaders.size()))
                            .toList());
            nodes.get(node).forEach(rank -> roles.put(rank, role));
        }
    }

    /** That of the rank's node. */
    Role roleOf(int rank) {
        return Objects.requireNonNull(roles.get(rank));
    }

    int flags() {
        return flags;
    }

    /** The flag that a follower waits for. */
    int releaseFlag() {
        return steps;
    }

    /** The leader's flag to which a follower reports. */
    int arrivalFlag(int follower) {
        return steps + 1 + roleOf(follower).followers().indexOf(follower);
    }
}
