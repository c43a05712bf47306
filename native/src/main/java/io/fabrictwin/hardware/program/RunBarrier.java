package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.program.Instruction.Field;
import io.fabrictwin.hardware.program.Instruction.Kind;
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

    /** Makes a rank's links and mappings for the barrier. */
    void join(Survey survey, Survey.Part part) {
        Role role = roleOf(part.rank());
        if (role.leader() != part.rank()) {
            part.neighbours().add(role.leader());
            return;
        }
        part.neighbours().addAll(role.followers());
        for (int step = 0; step < steps; step++) {
            int peer = role.peers().get(step);
            part.connections().barrierQueue(peer).wqes = 1;
            survey.linkOf(part, Connections.BARRIER, peer, peer).carry(2);
            survey.part(peer).connections().route(survey.plan().flags().size() + step);
        }
    }

    /** Its flags follow the plan's: one for each step, the one that releases a follower, then each follower's report. */
    void write(Survey survey, Survey.Part part, InstructionList code) {
        FlagLayout layout = survey.flags();
        int first = layout.planFlags();
        int release = first + steps;
        int rank = part.rank();
        Role role = roleOf(rank);
        if (role.leader() != rank) {
            code.add(raise(
                    layout.word(role.leader(), release + 1 + role.followers().indexOf(rank))));
            code.add(await(layout.word(rank, release)));
            return;
        }
        IntStream.range(0, role.followers().size()).forEach(i -> code.add(await(layout.word(rank, release + 1 + i))));
        for (int step = 0; step < steps; step++) {
            int peer = role.peers().get(step);
            code.add(new Instruction(Kind.PUT)
                    .index(part.connections().barrierQueue(peer).index)
                    .set(
                            Field.LINK,
                            survey.linkOf(part, Connections.BARRIER, peer, peer).index())
                    .set(Field.SIGNAL, survey.part(peer).connections().route(first + step)));
            code.add(await(layout.word(rank, first + step)));
        }
        part.connections()
                .queuesOf(Connections.BARRIER)
                .forEach(queue -> code.add(new Instruction(Kind.DRAIN).index(queue.index)));
        role.followers().forEach(follower -> code.add(raise(layout.word(follower, release))));
    }

    private static Instruction raise(Extent flag) {
        return new Instruction(Kind.NOTIFY).target(flag, 0).value(1);
    }

    /** The executor supplies the total, which is how many barriers there have been. */
    private static Instruction await(Extent flag) {
        return new Instruction(Kind.WAIT).source(flag, 0).bytes(Long.SIZE);
    }
}
