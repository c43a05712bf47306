package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Op;
import java.util.stream.IntStream;

/** A tree over ranks, up which slices are summed and down which they are copied. */
interface Tree {
    int parent(int rank);

    /** A child in the rank's own node comes first. */
    int[] children(int rank);

    /** The ranks in a ring's order from {@code root}, or against it. */
    record Chain(Ring ring, int root, boolean along) implements Tree {
        @Override
        public int parent(int rank) {
            return rank == root ? Op.NONE : along ? ring.previous(rank) : ring.next(rank);
        }

        @Override
        public int[] children(int rank) {
            int child = along ? ring.next(rank) : ring.previous(rank);
            return child == root ? new int[0] : new int[] {child};
        }
    }

    /**
     * One of the double binary trees over the nodes' head GPUs. A node that is inside one tree is a leaf of the other.
     *
     * @param chain the GPUs that take part in each node, the head first
     */
    record Binary(Cluster cluster, int[] chain, boolean second) implements Tree {
        @Override
        public int parent(int rank) {
            int place = place(rank);
            if (place > 0) {
                return rank - chain[place] + chain[place - 1];
            }
            int index = index(cluster.nodeOf(rank));
            if (index == 0) {
                return Op.NONE;
            }
            int bit = Integer.lowestOneBit(index);
            int up = (index ^ bit) | (bit << 1);
            return head(up < cluster.nodes() ? up : index ^ bit);
        }

        @Override
        public int[] children(int rank) {
            IntStream.Builder children = IntStream.builder();
            int place = place(rank);
            if (place >= 0 && place + 1 < chain.length) {
                children.add(rank - chain[place] + chain[place + 1]);
            }
            if (place == 0) {
                int index = index(cluster.nodeOf(rank));
                int bit = index == 0 ? Integer.highestOneBit(cluster.nodes() - 1) : Integer.lowestOneBit(index) / 2;
                if (index > 0 && bit > 0) {
                    children.add(head(index - bit));
                }
                while (bit > 0 && index + bit >= cluster.nodes()) {
                    bit /= 2;
                }
                if (bit > 0) {
                    children.add(head(index + bit));
                }
            }
            return children.build().toArray();
        }

        private int place(int rank) {
            int gpu = cluster.gpuOf(rank);
            int place = chain.length - 1;
            while (place >= 0 && chain[place] != gpu) {
                place--;
            }
            return place;
        }

        /** The second tree mirrors the first or, over an odd count of nodes, shifts it by one. */
        private int index(int node) {
            int nodes = cluster.nodes();
            return !second ? node : nodes % 2 == 0 ? nodes - 1 - node : (node + nodes - 1) % nodes;
        }

        private int head(int index) {
            int nodes = cluster.nodes();
            int node = !second ? index : nodes % 2 == 0 ? nodes - 1 - index : (index + 1) % nodes;
            return node * cluster.gpusPerNode() + chain[0];
        }
    }
}
