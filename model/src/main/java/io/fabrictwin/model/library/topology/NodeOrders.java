package io.fabrictwin.model.library.topology;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.units.Rate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The orders in which rings pass through a node's GPUs. A tree's chain inside a node follows the same orders.
 *
 * <p>Behind a switch any order does, so there is one ring for each NIC. On a full mesh the rings zigzag (0, 1, −1, 2,
 * ...), which with an even count of GPUs loads every link alike.
 */
public final class NodeOrders {
    private final Cluster cluster;
    private final boolean spansNodes;
    private final int gpus;
    private final boolean mesh;
    private final int[][] orders;

    /** @param gpusPerNic how many of the communicator's GPUs share a NIC */
    NodeOrders(Cluster cluster, boolean spansNodes, int gpus, int gpusPerNic) {
        this.cluster = cluster;
        this.spansNodes = spansNodes;
        this.gpus = gpus;
        mesh = cluster.interconnect().kind().isPairwise() && gpus > 1;
        orders = spansNodes ? throughNics(gpusPerNic) : insideNode();
    }

    private int[][] throughNics(int gpusPerNic) {
        return IntStream.iterate(0, first -> first < gpus, first -> first + gpusPerNic)
                .mapToObj(first -> mesh
                        ? zigzag(first, gpus)
                        : IntStream.range(0, gpus).map(i -> (first + i) % gpus).toArray())
                .toArray(int[][]::new);
    }

    /** Walecki's cycles: a zigzag through the other GPUs, closed by the last. An even count needs their reverses too. */
    private int[][] insideNode() {
        if (!mesh || gpus == 2) {
            return new int[][] {IntStream.range(0, gpus).toArray()};
        }
        List<int[]> cycles = new ArrayList<>();
        for (int first = 0; first < gpus - 1; first++) {
            int[] cycle = Arrays.copyOf(zigzag(first, gpus - 1), gpus);
            cycle[gpus - 1] = gpus - 1;
            cycles.add(cycle);
            if (gpus % 2 == 0) {
                cycles.add(
                        IntStream.range(0, gpus).map(i -> cycle[gpus - 1 - i]).toArray());
            }
        }
        return cycles.toArray(int[][]::new);
    }

    private static int[] zigzag(int first, int count) {
        return IntStream.range(0, count)
                .map(i -> Math.floorMod(first + (i % 2 == 1 ? (i + 1) / 2 : -i / 2), count))
                .toArray();
    }

    public int count() {
        return orders.length;
    }

    /** The places of the node's GPUs in turn. A node with fewer orders than its peers repeats them. */
    int[] order(int index) {
        return orders[index % orders.length];
    }

    /** The bus bandwidth that a node's own links allow the first {@code used} rings together. */
    public double linkRate(int used) {
        if (gpus == 1) {
            return Rate.UNLIMITED;
        }
        if (mesh) {
            int ringsPerLink = gpus > 2 && (gpus % 2 == 0) == !spansNodes ? 2 : 1;
            return cluster.interconnect().rate() * Math.max(1, (double) used / ringsPerLink);
        }
        double link = cluster.interconnect().kind() == Interconnect.Kind.PCIE
                ? cluster.gpu().pcieRate()
                : cluster.interconnect().rate();
        // Each GPU sends one of the rings to its NIC instead.
        return spansNodes && used == gpus ? link * gpus / (gpus - 1) : link;
    }
}
