package io.fabrictwin.sim.timed;

import io.fabrictwin.model.hardware.Delivery;
import io.fabrictwin.model.hardware.Endpoint;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.hardware.Route;
import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.plan.QueuePair;
import io.fabrictwin.sim.flow.Cause;
import org.jspecify.annotations.Nullable;

/** The NIC's work for one context and peer. Rung WQEs stream one after another, while the pipeline prepares later ones. */
final class PeerStream {
    final ContextQueues context;
    final int peer;
    final Rank standIn;
    final int job;
    /** Tells its accesses, which follow one another, from every lane's and every other stream's. */
    final int order;

    final @Nullable Ring ring;
    /** The first is streaming, or waits for the pipeline. */
    final TransferList rung = new TransferList();

    long lastLanding;
    long lastCompletion;
    /** In order, a get must not read before earlier puts have landed. */
    long putsLand;

    private final Machine machine;
    private final QueuePair pair;
    private final Pipeline pipeline;
    private @Nullable NetworkPath paths;
    private @Nullable SendQueue lastQueue;

    PeerStream(Machine machine, ContextQueues context, int peer, int job) {
        this.machine = machine;
        this.context = context;
        this.peer = peer;
        this.job = job;
        standIn = machine.ranks[machine.fold.standIn(peer)];
        order = ~machine.streams.size();
        pair = machine.plan.wiring().queuePair(context.rank.id, context.index, peer);
        pipeline = machine.pipeline(near(Memory.GPU));
        ring = context.transport.posting() == Posting.PROXY ? new Ring(machine, context) : null;
    }

    private Endpoint near(Memory memory) {
        return new Endpoint(
                context.rank.id, memory, pair.sender().nic(), pair.sender().pipeline());
    }

    private Endpoint far(Memory memory) {
        return new Endpoint(peer, memory, pair.receiver().nic(), pair.receiver().pipeline());
    }

    NetworkPath path(boolean get, Memory from, Memory to) {
        int shape = (get ? 4 : 0) + 2 * from.ordinal() + to.ordinal();
        NetworkPath path = paths;
        while (path != null && path.shape != shape) {
            path = path.next;
        }
        if (path == null) {
            Route route = machine.fabric.network(get ? far(from) : near(from), get ? near(to) : far(to), context.index);
            path = new NetworkPath(machine, this, shape, get, route);
            machine.networkPaths.add(path);
            path.next = paths;
            paths = path;
        }
        return path;
    }

    SendQueue queue(int id) {
        if (lastQueue == null || lastQueue.id != id) {
            lastQueue = context.queue(id);
        }
        return lastQueue;
    }

    /** A doorbell has covered the WQE. A get's request must also reach the peer before its bytes can start. */
    void accept(Transfer transfer) {
        transfer.ready = pipeline.prepare(machine.clock);
        transfer.trail.reach(transfer.ready, Cause.PIPELINE);
        if (transfer.path.get) {
            transfer.ready += machine.jittered(machine.plan.cluster().nic().ackLatency());
            transfer.trail.reach(transfer.ready, Cause.LATENCY);
        }
        boolean idle = rung.first == null;
        rung.add(transfer);
        if (idle) {
            pump();
        }
    }

    /** Streams WQEs until one takes time. */
    void pump() {
        for (Transfer transfer = rung.first; transfer != null && transfer.stream(); transfer = rung.first) {
            pass();
        }
    }

    /** The first WQE's last byte has left. */
    void pass() {
        Transfer transfer = rung.take();
        if (rung.first != null) {
            rung.first.trail.follow(transfer.trail);
        }
        long latency = machine.jittered(transfer.path.latency + context.transport.extraLatency());
        long landing = machine.clock.later(latency);
        lastLanding = Math.max(lastLanding, landing);
        if (context.transport.rules().delivery() == Delivery.IN_ORDER) {
            landing = lastLanding;
            putsLand = transfer.path.get ? putsLand : landing;
        }
        long ack = transfer.path.get
                ? 0
                : machine.jittered(machine.plan.cluster().nic().ackLatency());
        lastCompletion = Math.max(lastCompletion, landing + ack);
        transfer.fly(landing, lastCompletion);
    }
}
