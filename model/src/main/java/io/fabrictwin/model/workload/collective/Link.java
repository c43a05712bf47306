package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;

/**
 * How one bundle's slices pass between neighbours: by stores and a flag inside a node, by signalled puts between nodes.
 *
 * <p>Queue pairs may overtake one another, so each stripe has its own flag. A rank with several senders gives each an
 * inlet, a set of such flags. A flag counts slices inside a node, and chunks between nodes.
 *
 * @param contexts one for each stripe; none in a job of one node
 */
record Link(Cluster cluster, Cut cut, int[] contexts, int firstFlag) {
    /** Waits for the slice of this turn, which {@code earlier} slices came before the loop's first. */
    void await(Loop loop, int sender, int inlet, long earlier) {
        int flag = flag(inlet);
        boolean near = cluster.sameNode(loop.rank(), sender);
        int stripes = near ? 1 : contexts.length;
        int batch = near ? 1 : cut.batch();
        loop.add((turn, op) ->
                op.await(flag, earlier + (batch == 1 ? turn : turn / batch) + 1).legs(stripes));
    }

    void send(Loop loop, Place from, int peer, int inlet, Place into) {
        int rank = loop.rank();
        if (cluster.sameNode(rank, peer)) {
            announce(loop.copy(from, peer, into), peer, inlet);
            return;
        }
        for (int i = 0; i < contexts.length; i++) {
            int stripe = i;
            int flag = flag(inlet) + stripe;
            loop.add((turn, op) -> {
                if (cut.batch() > 1 && !cut.endsChunk(turn)) {
                    op.skip();
                    return;
                }
                long held = cut.batch() == 1 ? 0 : from.at(turn) - from.at(turn - turn % cut.batch());
                long chunk = held + loop.bytes(turn);
                long start = Part.start(chunk, stripe, contexts.length) - held;
                long size = Part.size(chunk, stripe, contexts.length);
                op.put(contexts[stripe], peer)
                        .from(rank, from.buffer(), from.at(turn) + start, size)
                        .into(peer, into.buffer(), into.at(turn) + start, size)
                        .signal(flag);
            });
        }
    }

    /** Sends the sum of two slices. For a peer in another node it is first stored over {@code received}. */
    void sendSum(Loop loop, Place received, Place own, int peer, int inlet, Place into) {
        if (cluster.sameNode(loop.rank(), peer)) {
            announce(loop.sum(received, own, peer, into), peer, inlet);
        } else {
            send(loop.sum(received, own, loop.rank(), received), received, peer, inlet, into);
        }
    }

    private void announce(Loop loop, int peer, int inlet) {
        int flag = flag(inlet);
        loop.add((turn, op) -> op.notify(peer, flag));
    }

    private int flag(int inlet) {
        return firstFlag + inlet * Math.max(1, contexts.length);
    }
}
