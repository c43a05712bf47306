package io.fabrictwin.model.library.choice;

import static io.fabrictwin.model.library.choice.NcclTuning.of;

/**
 * RCCL's constants for one kind of node, under LL, LL128 and Simple.
 *
 * @param treeShare of the bus bandwidth on one or two nodes; {@code farTreeShare} is Simple's on more
 * @param treeBySize a further share in tenths. A row starts with the size class of its first entry, other classes get one
 *     tenth, and the last class holds for all larger sizes
 */
record RcclTables(
        HopLatencies ring,
        HopLatencies tree,
        double[] ringShare,
        double[] treeShare,
        double farTreeShare,
        int[][] ringBySize,
        int[][] treeBySize) {
    private static final int LAST_CLASS = 26;
    private static final double[] BASE = of(12, 12, 17);
    private static final double[] PCIE = of(2.2, 2.2, 5.7);
    private static final int[] TREE_LL = {6, 10, 10, 10, 10, 10, 6, 10, 9, 10, 10};
    private static final int[] RING_LL = {11, 10, 2, 10, 4, 4, 1, 2, 2};

    /** For a job that uses part of a node, which matches none of RCCL's stored models. */
    static final RcclTables GENERIC = new RcclTables(
            new HopLatencies(BASE, of(0.8, 2.2, 3.6), PCIE, of(9.5, 19.8, 15.1)),
            new HopLatencies(BASE, of(0.8, 1.4, 2.5), PCIE, of(11.8, 18.2, 20.8)),
            of(0.04, 0.34, 1),
            of(0.04, 0.22, 0.91),
            0.95,
            new int[][] {
                {5, 2, 4, 2, 3, 5, 3, 1, 5, 5, 3, 2, 2},
                {9, 3, 10, 10, 10, 10, 10, 10, 8, 7, 5, 4, 4, 3, 3, 3, 3, 3, 3},
                {0, 10, 8, 2, 10, 10, 3, 10, 1, 1, 2, 2, 1, 5, 10, 8, 8, 10, 9, 10, 10, 10, 10, 10, 10, 10, 10, 10}
            },
            new int[][] {
                {1, 2, 1, 1, 9, 3, 4, 1, 2, 4, 2, 1, 3, 3, 2, 2, 2},
                {1, 3, 10, 1, 5, 10, 9, 10, 10, 10, 3, 1, 4, 5, 5, 4, 4, 3, 3, 2, 2, 2, 2, 2, 2, 2, 2},
                {0, 2, 10, 1, 1, 7, 2, 4, 1, 1, 3, 4, 3, 6, 8, 10, 10, 10, 10, 9, 8, 8, 8, 8, 8, 9, 9, 9}
            });

    static final RcclTables GFX942 = fullNode(
            new int[][] {RING_LL, RING_LL, {22, 10, 8, 10, 10, 10}},
            new int[][] {TREE_LL, TREE_LL, {15, 7, 10, 10, 10, 10, 10, 7, 7, 5, 6, 6, 6}});
    static final RcclTables GFX950 =
            fullNode(new int[][] {RING_LL, {11, 10, 2, 10, 4, 4, 1, 2}, {22, 10, 8, 8, 10, 10}}, new int[][] {
                TREE_LL,
                {6, 10, 10, 10, 10, 10, 6, 10, 9, 10, 10, 10, 10, 10, 20},
                {15, 7, 10, 1, 1, 1, 9, 9, 7, 8, 6, 6, 6}
            });

    private static RcclTables fullNode(int[][] ringBySize, int[][] treeBySize) {
        return new RcclTables(
                new HopLatencies(BASE, of(0.8, 0.8, 2.1), PCIE, of(9.5, 9.5, 320)),
                new HopLatencies(BASE, of(0.9, 0.9, 2.3), PCIE, of(10.5, 10.5, 25)),
                of(0.08, 0.08, 1),
                of(0.06, 0.06, 0.11),
                0.59,
                ringBySize,
                treeBySize);
    }

    double ringShare(int nodes, long bytes, Protocol protocol) {
        return ringShare[protocol.ordinal()] * (nodes == 1 ? 1 : bySize(ringBySize, bytes, protocol));
    }

    double treeShare(int nodes, long bytes, Protocol protocol) {
        double share = protocol == Protocol.SIMPLE && nodes != 2
                ? (nodes == 1 ? 0 : farTreeShare)
                : treeShare[protocol.ordinal()];
        return share * bySize(treeBySize, bytes, protocol);
    }

    private static double bySize(int[][] table, long bytes, Protocol protocol) {
        int[] row = table[protocol.ordinal()];
        int entry = 1 + Math.min(LAST_CLASS, TuningModel.sizeClass(bytes)) - row[0];
        return entry >= 1 && entry < row.length ? row[entry] / 10.0 : 0.1;
    }
}
