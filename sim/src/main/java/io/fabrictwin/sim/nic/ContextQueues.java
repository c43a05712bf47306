package io.fabrictwin.sim.nic;

import io.fabrictwin.model.plan.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One rank's side of a context: its queue pairs, send queues and proxy rings, each made when it is first used. */
final class ContextQueues {
    /** A ring's or a tree's context has no more, and uses them again and again. */
    private static final int FEW_PEERS = 4;

    final int rank;
    final int index;
    final String name;
    final Transport transport;
    final List<SendQueue> queues = new ArrayList<>();
    final List<DescriptorRing> rings = new ArrayList<>();

    /** How many lanes are in a flush, which goes through the lists by index. */
    int flushing;

    private final NicState nics;
    private final Map<Integer, QueuePairState> pairs = new HashMap<>();
    private final Map<Integer, SendQueue> queuesById = new HashMap<>();

    private boolean manyPeers;

    ContextQueues(NicState nics, int rank, int index) {
        this.nics = nics;
        this.rank = rank;
        this.index = index;
        name = nics.state.plan.contexts().get(index).name();
        transport = nics.state.plan.contexts().get(index).transport();
    }

    QueuePairState pair(int peer, int job, LanePoster poster) {
        QueuePairState pair = pairs.get(peer);
        if (pair == null) {
            pair = new QueuePairState(nics, this, peer, job, poster);
            pairs.put(peer, pair);
            manyPeers |= pairs.size() > FEW_PEERS;
            if (pair.ring != null) {
                rings.add(pair.ring);
            }
        }
        if (pair.solePoster != poster) {
            pair.solePoster = null;
        }
        return pair;
    }

    boolean hasManyPeers() {
        return manyPeers;
    }

    /** An idle queue pair holds nothing that a new one would not. Returns whether it was closed. */
    boolean closeIfIdle(QueuePairState pair) {
        if (pair.underWay > 0 || pair.pinned || flushing > 0) {
            return false;
        }
        pair.closed = true;
        pair.connection.close();
        pairs.remove(pair.peer);
        rings.remove(pair.ring);
        if (!transport.rules().sharedEndpoints()) {
            queues.remove(queuesById.remove(pair.peer));
        }
        return true;
    }

    void closeAll() {
        pairs.values().forEach(pair -> pair.connection.close());
    }

    SendQueue queue(int id) {
        SendQueue queue = queuesById.get(id);
        if (queue == null) {
            queue = new SendQueue(transport.rules(), id);
            queuesById.put(id, queue);
            queues.add(queue);
        }
        return queue;
    }
}
