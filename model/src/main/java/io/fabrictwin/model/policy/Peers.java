package io.fabrictwin.model.policy;

import java.util.function.IntFunction;

/** Whom a connection joins, in the order in which each rank creates its queue pairs. */
public interface Peers {
    int sends(int rank);

    int receives(int rank);

    /** The place of {@code peer} among those that {@code rank} sends to. */
    int sendOrder(int rank, int peer);

    /** The place of the sender among those that the receiver hears from. */
    int receiveOrder(int receiver, int sender);

    /** A full mesh, made as GIN makes it: step i connects to rank + i and accepts from rank − i. */
    static Peers everyone(int ranks) {
        return new Mesh(ranks);
    }

    /** A few peers each. The two functions must agree: if a lists b in {@code to}, b lists a in {@code from}. */
    static Peers of(IntFunction<int[]> to, IntFunction<int[]> from) {
        return new Listed(to, from);
    }

    record Mesh(int ranks) implements Peers {
        @Override
        public int sends(int rank) {
            return ranks;
        }

        @Override
        public int receives(int rank) {
            return ranks;
        }

        @Override
        public int sendOrder(int rank, int peer) {
            return Math.floorMod(peer - rank, ranks);
        }

        @Override
        public int receiveOrder(int receiver, int sender) {
            return Math.floorMod(receiver - sender, ranks);
        }
    }

    record Listed(IntFunction<int[]> to, IntFunction<int[]> from) implements Peers {
        @Override
        public int sends(int rank) {
            return to.apply(rank).length;
        }

        @Override
        public int receives(int rank) {
            return from.apply(rank).length;
        }

        @Override
        public int sendOrder(int rank, int peer) {
            return place(to.apply(rank), rank, peer);
        }

        @Override
        public int receiveOrder(int receiver, int sender) {
            return place(from.apply(receiver), receiver, sender);
        }

        private static int place(int[] peers, int rank, int peer) {
            for (int i = 0; i < peers.length; i++) {
                if (peers[i] == peer) {
                    return i;
                }
            }
            throw new IllegalArgumentException("rank " + rank + " is not connected to rank " + peer);
        }
    }
}
