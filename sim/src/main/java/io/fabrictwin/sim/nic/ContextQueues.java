package io.fabrictwin.sim.nic;

import io.fabrictwin.model.plan.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One rank's side of a context: its queue pairs, send queues and proxy rings, each made when it is first used. */
final class ContextQueues {
    final int rank;
    final int index;
    final String name;
    final Transport transport;
    final List<SendQueue> queues = new ArrayList<>();
    final List<DescriptorRing> rings = new ArrayList<>();

    private final NicState nics;
    private final Map<Integer, QueuePairState> pairs = new HashMap<>();
    private final Map<Integer, SendQueue> queuesById = new HashMap<>();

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
            if (pair.ring != null) {
                rings.add(pair.ring);
            }
        }
        if (pair.solePoster != poster) {
            pair.solePoster = null;
        }
        return pair;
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
