package io.fabrictwin.model.workload.moe;

import java.util.Arrays;
import java.util.stream.IntStream;

/** How many of each rank's tokens go to each expert, rank and node. A token counts once at each place that it visits. */
public final class TokenCounts {
    private final MoeShape shape;
    private final int[][] toExpert;
    private final int[][] toRank;
    private final int[][] toNode;
    private final int[][] copies;

    TokenCounts(MoeShape shape) {
        this.shape = shape;
        toExpert = new int[shape.ranks()][shape.experts()];
        toRank = new int[shape.ranks()][shape.ranks()];
        copies = new int[shape.ranks()][shape.ranks()];
        toNode = new int[shape.ranks()][shape.nodes()];
    }

    /** Counts one token, whose experts are the first {@code count}. It sorts them. */
    void add(int source, int[] experts, int count) {
        Arrays.sort(experts, 0, count);
        int lastRank = -1;
        for (int i = 0; i < count; i++) {
            assert i == 0 || experts[i] != experts[i - 1];
            int rank = shape.ownerOf(experts[i]);
            toExpert[source][experts[i]]++;
            copies[source][rank]++;
            if (rank != lastRank) {
                toRank[source][rank]++;
            }
            if (lastRank < 0 || shape.nodeOf(rank) != shape.nodeOf(lastRank)) {
                toNode[source][shape.nodeOf(rank)]++;
            }
            lastRank = rank;
        }
    }

    public MoeShape shape() {
        return shape;
    }

    int toExpert(int source, int expert) {
        return toExpert[source][expert];
    }

    int toRank(int source, int rank) {
        return toRank[source][rank];
    }

    int toNode(int source, int node) {
        return toNode[source][node];
    }

    /** The copies that a rank's experts get from one source, one for each expert. */
    public long copies(int source, int rank) {
        return copies[source][rank];
    }

    /** The tokens that a rank's experts compute. */
    public long load(int rank) {
        return IntStream.range(0, shape.ranks())
                .mapToLong(source -> copies(source, rank))
                .sum();
    }

    /** The copies that one source makes under a protocol, with or without those that stay in its node. */
    long sent(MoeKeys.MoeProtocol protocol, int source, boolean ownNodeToo) {
        int own = ownNodeToo ? -1 : shape.nodeOf(source);
        if (protocol == MoeKeys.MoeProtocol.PER_NODE) {
            return IntStream.range(0, shape.nodes())
                    .filter(node -> node != own)
                    .mapToLong(node -> toNode(source, node))
                    .sum();
        }
        return IntStream.range(0, shape.ranks())
                .filter(rank -> shape.nodeOf(rank) != own)
                .mapToLong(
                        rank -> protocol == MoeKeys.MoeProtocol.PER_RANK ? toRank(source, rank) : copies(source, rank))
                .sum();
    }
}
