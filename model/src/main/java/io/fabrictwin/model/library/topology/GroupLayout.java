package io.fabrictwin.model.library.topology;

import io.fabrictwin.model.hardware.Cluster;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Where one group's members lie. A member is an index in the group, and has a node and a place in it. */
public final class GroupLayout {
    private final int[] ranks;
    private final int[][] members;
    private final int[] nodeOf;
    private final int[] placeOf;
    private final CommShape shape;
    private final boolean crossesRails;
    private final Map<Integer, NodeOrders> ordersByGpus = new ConcurrentHashMap<>();
    private final Map<Integer, RingOrder> rings = new ConcurrentHashMap<>();

    GroupLayout(Cluster cluster, int[] ranks, boolean crossesRails) {
        this.crossesRails = crossesRails;
        this.ranks = ranks;
        nodeOf = new int[ranks.length];
        placeOf = new int[ranks.length];
        Map<Integer, Integer> nodeOfDomain = new HashMap<>();
        int[] sizes = new int[ranks.length];
        for (int member = 0; member < ranks.length; member++) {
            nodeOf[member] = nodeOfDomain.computeIfAbsent(cluster.domain(ranks[member]), any -> nodeOfDomain.size());
            placeOf[member] = sizes[nodeOf[member]]++;
        }
        members = new int[nodeOfDomain.size()][];
        Arrays.setAll(members, node -> new int[sizes[node]]);
        for (int member = 0; member < ranks.length; member++) {
            members[nodeOf[member]][placeOf[member]] = member;
        }
        shape = shape(cluster);
    }

    private CommShape shape(Cluster cluster) {
        int[] fullest = Arrays.stream(members)
                .max(Comparator.comparingInt(node -> node.length))
                .orElseThrow();
        int first = ranks[fullest[0]];
        int[] inHost = Arrays.stream(fullest)
                .map(this::rank)
                .filter(rank -> cluster.sameHost(first, rank))
                .toArray();
        long onNic = Arrays.stream(inHost)
                .filter(rank -> cluster.nicOf(rank, 0) == cluster.nicOf(first, 0))
                .count();
        boolean dense = isEven()
                && IntStream.range(0, size())
                        .allMatch(member -> rank(member) == rank(nodeOf(member), 0) + placeOf(member));
        return new CommShape(cluster, size(), nodes(), fullest.length, inHost.length, (int) onNic, dense);
    }

    public CommShape shape() {
        return shape;
    }

    /** Whether every node has equally many members. */
    public boolean isEven() {
        return Arrays.stream(members).allMatch(node -> node.length == members[0].length);
    }

    public int size() {
        return ranks.length;
    }

    public int nodes() {
        return members.length;
    }

    public int gpus(int node) {
        return members[node].length;
    }

    public int rank(int member) {
        return ranks[member];
    }

    public int rank(int node, int place) {
        return ranks[members[node][place]];
    }

    public int member(int node, int place) {
        return members[node][place];
    }

    public int nodeOf(int member) {
        return nodeOf[member];
    }

    public int placeOf(int member) {
        return placeOf[member];
    }

    /** The places of a node's members, in the order of one of the rings. */
    int[] order(int node, int ring) {
        return ordersByGpus
                .computeIfAbsent(
                        gpus(node), gpus -> new NodeOrders(shape.cluster(), nodes() > 1, gpus, shape.gpusPerNic()))
                .order(ring);
    }

    public RingOrder ring(int index) {
        return rings.computeIfAbsent(index, any -> new RingOrder(this, index, shape.onRails() && !crossesRails));
    }
}
