package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Op;

/**
 * How one bundle's slices pass between neighbours: by stores and a flag inside a node, by signalled puts between nodes.
 *
 * <p>Queue pairs may overtake one another, so each stripe has its own flag. A rank with several senders gives each an
 * inlet, a set of such flags. A flag counts slices inside a node, and chunks between nodes.
 *
 * @param contexts one for each stripe; none in a job of one node
 */
record Link(Cluster cluster, Cut cut, int[] contexts, int firstFlag, StandIn standIn, long enqueueCost) {
    /** The writer that sums a rank's slices in place. One for each flag follows. */
    private static final int OWN = 0;

    /** Waits for the slice of this turn, which {@code earlier} slices came before the loop's first. */
    void await(Loop loop, int sender, int inlet, long earlier) {
        if (cluster.sameNode(loop.rank(), sender)) {
            loop.await(flag(inlet), 1, turn -> earlier + cut.turnsNeeded(turn));
        } else {
            loop.await(flag(inlet), contexts.length, turn -> earlier + cut.putsNeeded(turn));
        }
    }

    void send(Loop loop, Place from, int peer, int inlet, Place into) {
        if (cluster.sameNode(loop.rank(), peer)) {
            announce(loop.copy(from, peer, into), peer, inlet);
            return;
        }
        Wire wire = new Wire(loop.rank(), from, peer, inlet, into);
        for (int i = 0; i < contexts.length; i++) {
            int stripe = i;
            loop.add((turn, op) -> {
                long first = cut.chunkEndedBy(turn);
                if (first < 0) {
                    op.skip();
                } else {
                    long held = first == turn ? 0 : from.at(turn) - from.at(first);
                    put(wire, stripe, first, held + loop.bytes(turn), op);
                }
            });
        }
        if (cut instanceof Cut.Streamed streamed) {
            stream(loop, wire, streamed);
        }
    }

    private record Wire(int rank, Place from, int peer, int inlet, Place into) {}

    /** Posts the body right behind the first chunk, so that it crosses the network while the lane sums it. The
     * lane still pays for the put of each chunk. */
    private void stream(Loop loop, Wire wire, Cut.Streamed streamed) {
        int body = streamed.body();
        long unlisted = Math.max(0, streamed.weight(body) / streamed.batch() - 1);
        for (int i = 0; i < contexts.length; i++) {
            int stripe = i;
            loop.add((turn, op) -> {
                if (turn == body - 1) {
                    put(wire, stripe, body, loop.bytes(body), op);
                    standIn.cover(op, writer(wire.inlet()) + stripe);
                } else if (turn == body) {
                    op.overhead(unlisted * enqueueCost);
                } else {
                    op.skip();
                }
            });
        }
    }

    /** One stripe of the bytes that start with a turn's slice. */
    private void put(Wire wire, int stripe, long turn, long bytes, Op op) {
        long start = Part.start(bytes, stripe, contexts.length);
        long size = Part.size(bytes, stripe, contexts.length);
        op.put(contexts[stripe], wire.peer())
                .from(wire.rank(), wire.from().buffer(), wire.from().at(turn) + start, size)
                .into(wire.peer(), wire.into().buffer(), wire.into().at(turn) + start, size)
                .signal(flag(wire.inlet()) + stripe);
    }

    /** Sums two slices in the rank's own memory. */
    void sum(Loop loop, Place received, Place own, Place into) {
        cover(loop.sum(received, own, loop.rank(), into), OWN);
    }

    /** Sends the sum of two slices. For a peer in another node it is first stored over {@code received}. */
    void sendSum(Loop loop, Place received, Place own, int peer, int inlet, Place into) {
        if (cluster.sameNode(loop.rank(), peer)) {
            announce(loop.sum(received, own, peer, into), peer, inlet);
        } else {
            sum(loop, received, own, received);
            send(loop, received, peer, inlet, into);
        }
    }

    private void announce(Loop loop, int peer, int inlet) {
        int flag = flag(inlet);
        cover(loop, writer(inlet));
        loop.add((turn, op) -> op.notify(peer, flag));
    }

    /** Keeps the loop's last op off the real bytes in the turns that do not wait for them. */
    private void cover(Loop loop, int writer) {
        if (cut instanceof Cut.Streamed) {
            loop.amend((turn, op) -> {
                if (cut.standsIn(turn)) {
                    standIn.cover(op, writer);
                }
            });
        }
    }

    private int writer(int inlet) {
        return OWN + 1 + flag(inlet) - firstFlag;
    }

    private int flag(int inlet) {
        return firstFlag + inlet * Math.max(1, contexts.length);
    }
}
