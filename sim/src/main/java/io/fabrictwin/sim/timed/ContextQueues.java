package io.fabrictwin.sim.timed;

import io.fabrictwin.model.plan.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One rank's side of a context: its queue pairs, send queues and proxy rings, each made when it is first used. */
final class ContextQueues {
    final Rank rank;
    final int index;
    final String name;
    final Transport transport;
    final List<SendQueue> queues = new ArrayList<>();
    final List<Ring> rings = new ArrayList<>();

    private final Machine machine;
    private final Map<Integer, PeerStream> streams = new HashMap<>();
    private final Map<Integer, SendQueue> queuesById = new HashMap<>();

    ContextQueues(Machine machine, Rank rank, int index) {
        this.machine = machine;
        this.rank = rank;
        this.index = index;
        name = machine.plan.contexts().get(index).name();
        transport = machine.plan.contexts().get(index).transport();
    }

    PeerStream stream(int peer, int job) {
        PeerStream stream = streams.get(peer);
        if (stream == null) {
            stream = new PeerStream(machine, this, peer, job);
            streams.put(peer, stream);
            machine.streams.add(stream);
            if (stream.ring != null) {
                rings.add(stream.ring);
            }
        }
        return stream;
    }

    SendQueue queue(int id) {
        SendQueue queue = queuesById.get(id);
        if (queue == null) {
            queue = new SendQueue(machine.clock, id);
            queuesById.put(id, queue);
            queues.add(queue);
        }
        return queue;
    }
}
