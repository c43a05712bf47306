package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.QueuePair;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** One rank's send queues, and its ends of the links that carry them. */
public final class Connections {
    /** The context of the barrier between runs, which is not the plan's. */
    public static final int BARRIER = Op.NONE;

    private final int rank;
    private final Map<QueueKey, SendQueue> queues = new LinkedHashMap<>();
    private final Map<Integer, List<SendQueue>> queuesByContext = new HashMap<>();
    private final List<Link> links = new ArrayList<>();
    private final Map<LinkKey, Link> outgoing = new HashMap<>();
    private final Map<QueueKey, Integer> endpoints = new HashMap<>();
    private final Map<Route, Integer> routes = new LinkedHashMap<>();
    private final Map<SendQueue, Integer> streams = new HashMap<>();

    private record QueueKey(int context, int queue) {}

    private record LinkKey(int context, int endpoint, int peer) {}

    private record Route(int stream, int flag) {}

    /** A send queue of the model. */
    static final class SendQueue {
        final int index;
        final int context;
        final int depth;
        final int maxBatch;
        /** The rank's lanes that post or ring here. */
        final BitSet lanes = new BitSet();

        long wqes;
        /** Whether the plan needs an order of signals here that the device does not keep. */
        boolean sequenced;
        /** The model's cursors, while one lane's ops are flattened. */
        long reserved;

        long rung;

        SendQueue(int index, int context, int depth, int maxBatch) {
            this.index = index;
            this.context = context;
            this.depth = depth;
            this.maxBatch = maxBatch;
        }

        boolean isShared() {
            return lanes.cardinality() > 1;
        }
    }

    /** One end of a queue pair, or a peer's address at an endpoint. */
    public static final class Link {
        private final int context;
        private final int peer;
        private final int nic;
        private final int endpoint;
        private final boolean sends;
        private final QueuePair.End end;
        private boolean ibCast;
        private Link far = this;
        private int index;
        private long posts;

        private Link(int context, int peer, int nic, int endpoint, boolean sends, QueuePair.End end) {
            this.context = context;
            this.peer = peer;
            this.nic = nic;
            this.endpoint = endpoint;
            this.sends = sends;
            this.end = end;
        }

        public int context() {
            return context;
        }

        public int peer() {
            return peer;
        }

        public boolean sends() {
            return sends;
        }

        /** Where the model puts it. */
        public QueuePair.End end() {
            return end;
        }

        /** Which of the rank's NICs it uses. */
        public int nic() {
            return nic;
        }

        /** The other end's place among the peer's links. */
        public int farIndex() {
            return far.index;
        }

        int index() {
            return index;
        }

        void carry(long more) {
            posts += more;
        }
    }

    Connections(int rank) {
        this.rank = rank;
    }

    /** In the order of their creation. */
    public List<Link> links() {
        return Collections.unmodifiableList(links);
    }

    public List<Integer> contextsOfQueues() {
        return queues().stream().map(queue -> queue.context).toList();
    }

    Collection<SendQueue> queues() {
        return queues.values();
    }

    List<SendQueue> queuesOf(int context) {
        return queuesByContext.getOrDefault(context, List.of());
    }

    SendQueue queue(int context, int number, int depth, int maxBatch) {
        return queues.computeIfAbsent(new QueueKey(context, number), key -> {
            SendQueue queue = new SendQueue(queues.size(), context, depth, maxBatch);
            queuesByContext
                    .computeIfAbsent(context, absent -> new ArrayList<>())
                    .add(queue);
            return queue;
        });
    }

    /** The link that carries one of the plan's queues to a peer. The first call makes both its ends. */
    Link link(Plan plan, DeviceTraits device, int context, int queue, Connections peer) {
        boolean ownDoorbell = device.defers()
                && context != BARRIER
                && plan.contexts().get(context).transport().rules().aggregates();
        int endpoint =
                ownDoorbell ? endpoints.computeIfAbsent(new QueueKey(context, queue), key -> endpoints.size() + 1) : 0;
        return outgoing.computeIfAbsent(new LinkKey(context, endpoint, peer.rank), key -> {
            QueuePair.End unmodelled = new QueuePair.End(0, 0, Op.NONE, false);
            QueuePair pair = context == BARRIER
                    ? new QueuePair(unmodelled, unmodelled)
                    : plan.wiring().queuePair(rank, context, peer.rank);
            int nic = device.manyNics() && context != BARRIER
                    ? plan.contexts().get(context).nicSlot()
                    : 0;
            Link near = new Link(context, peer.rank, nic, endpoint, true, pair.sender());
            near.far = new Link(context, rank, nic, 0, false, pair.receiver());
            near.far.far = near;
            near.ibCast = context != BARRIER
                    && plan.contexts().get(context).transport().backend() == Backend.IB_CAST;
            near.far.ibCast = near.ibCast;
            links.add(near);
            peer.links.add(near.far);
            return near;
        });
    }

    /** Numbers the links once all are known: the modelled ones in their order, then the barrier's. */
    void seal() {
        links.sort((one, other) -> Long.compareUnsigned(one.end.creationOrder(), other.end.creationOrder()));
        for (int i = 0; i < links.size(); i++) {
            links.get(i).index = i;
        }
    }

    /** The number by which a sender's sequenced queue names a flag of this rank, or no flag. */
    int route(SendQueue sender, int flag) {
        int stream = streams.computeIfAbsent(sender, key -> streams.size());
        return routes.computeIfAbsent(new Route(stream, flag), key -> routes.size());
    }

    /** twin::LinkSpec, QueueSpec and Route of nic/program.h. */
    void write(Request out) {
        out.words(links.stream()
                .flatMapToLong(link -> LongStream.of(
                        link.peer,
                        link.nic,
                        link.endpoint,
                        link.sends ? 1 : 0,
                        link.posts + link.far.posts,
                        link.end.bound() ? link.end.pipeline() : Op.NONE,
                        link.end.creationOrder(),
                        link.ibCast ? 1 : 0))
                .toArray());
        out.words(queues().stream()
                .flatMapToLong(queue -> LongStream.of(
                        queue.depth, queue.isShared() ? queue.maxBatch : 0, queue.wqes, queue.sequenced ? 1 : 0))
                .toArray());
        out.words(routes.keySet().stream()
                .flatMapToLong(route -> LongStream.of(route.stream(), route.flag()))
                .toArray());
    }
}
