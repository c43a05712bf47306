package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One ring through every rank: the nodes in turn, and in each the GPUs in one order, or its reverse in odd nodes. */
final class Ring {
    private final int gpus;
    private final int[] ranksInTurn;
    private final int[] order;
    private final int[] placeOfGpu;
    private final boolean alternates;

    Ring(Cluster cluster, int[] order, boolean alternates) {
        this.gpus = cluster.gpusPerNode();

        this.order = order;
        this.alternates = alternates;
        placeOfGpu = new int[gpus];
        IntStream.range(0, gpus).forEach(place -> placeOfGpu[order[place]] = place);
        ranksInTurn = new int[cluster.ranks()];
        Arrays.setAll(ranksInTurn, at -> at / gpus * gpus + order[turned(at / gpus, at % gpus)]);
    }

    /** The same ring with one order in every node, as a tree's chains have it. */
    int gpuAt(int place) {
        return order[place];
    }

    int placeOf(int gpu) {
        return placeOfGpu[gpu];
    }

    int positionOf(int rank) {
        int node = rank / gpus;
        return node * gpus + turned(node, placeOfGpu[rank % gpus]);
    }

    /** Positions wrap round. Scripts ask at each op, mostly for one that needs no division. */
    int rankAt(long position) {
        int ranks = ranksInTurn.length;
        long wrapped = position + (position < 0 ? ranks : 0);
        return ranksInTurn[wrapped >= 0 && wrapped < ranks ? (int) wrapped : Math.floorMod(position, ranks)];
    }

    int next(int rank) {
        return rankAt(positionOf(rank) + 1L);
    }

    int previous(int rank) {
        return rankAt(positionOf(rank) - 1L);
    }

    private int turned(int node, int place) {
        return alternates && node % 2 == 1 ? gpus - 1 - place : place;
    }
}
