package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.program.Structs.Ring;
import io.fabrictwin.hardware.program.Structs.Route;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.QueuePair;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.model.protocol.Wqe;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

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

    /** A send queue of the model. */
    static final class SendQueue {
        final int index;
        final int context;
        final int depth;
        final int maxBatch;
        final Ring ring;
        final int ringDepth;
        /** The rank's lanes that post or ring here. */
        final BitSet lanes = new BitSet();

        long wqes;
        /** Whether the plan needs an order of signals here that the device does not keep. */
        boolean sequenced;
        /** The model's cursors, while one lane's ops are lowered. */
        long reserved;

        long rung;

        /** Those of its latest WQE. */
        @Nullable
        Link link;

        int counter = Op.NONE;

        SendQueue(int index, int context, int depth, int maxBatch, Ring ring, int ringDepth) {
            this.index = index;
            this.context = context;
            this.depth = depth;
            this.maxBatch = maxBatch;
            this.ring = ring;
            this.ringDepth = ringDepth;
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
        private boolean gpuPosts;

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

        /** Notes a WQE of a send queue, which makes so many posts. */
        void carry(SendQueue queue, Wqe wqe, long more) {
            queue.link = this;
            queue.counter = wqe.counter();
            gpuPosts = queue.ring == Ring.EFA_RING;
            carry(more);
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

    SendQueue barrierQueue(int peer) {
        return queue(BARRIER, peer, index -> new SendQueue(index, BARRIER, 1, 0, Ring.NO_RING, 0));
    }

    SendQueue queue(int context, int number, Transport transport, RunTarget target) {
        PostingRules rules = transport.rules();
        boolean gpuPosts =
                target.inKernels() && rules.sharedEndpoints() && target.device().defers();
        Ring ring = !rules.aggregates() ? Ring.PROXY_RING : gpuPosts ? Ring.EFA_RING : Ring.DOORBELL_RING;
        int ringDepth = transport.ringDepth() > 0 ? transport.ringDepth() : rules.depth();
        return queue(
                context,
                number,
                index -> new SendQueue(index, context, rules.depth(), rules.maxBatch(), ring, ringDepth));
    }

    private SendQueue queue(int context, int number, IntFunction<SendQueue> maker) {
        return queues.computeIfAbsent(new QueueKey(context, number), key -> {
            SendQueue queue = maker.apply(queues.size());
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

    /** The immediate data by which a sender's WQE raises its signal on this rank, or only takes its turn. */
    int route(SendQueue sender, Wqe wqe) {
        int stream = sender.sequenced ? streams.computeIfAbsent(sender, key -> streams.size()) : Op.NONE;
        return route(new Route(stream, wqe.signal(), wqe.stores(), wqe.stores() ? wqe.value() : 0));
    }

    /** The immediate data that adds 1 to a flag of this rank, in no order. */
    int route(int flag) {
        return route(new Route(Op.NONE, flag, false, 0));
    }

    private int route(Route route) {
        Budget.checkRoutes(routes.size());
        return routes.computeIfAbsent(route, key -> routes.size());
    }

    void write(Request out) {
        out.words(Structs.words(links.stream()
                .map(link -> new Structs.LinkSpec(
                        link.peer,
                        link.nic,
                        link.endpoint,
                        link.sends,
                        link.posts + link.far.posts,
                        link.end.bound() ? link.end.pipeline() : Op.NONE,
                        link.end.creationOrder(),
                        link.ibCast,
                        link.gpuPosts))));
        out.words(Structs.words(queues().stream()
                .map(queue -> new Structs.QueueSpec(
                        queue.depth,
                        queue.maxBatch,
                        queue.isShared(),
                        queue.wqes,
                        queue.sequenced,
                        queue.ring,
                        queue.ringDepth,
                        queue.link == null ? Op.NONE : queue.link.index,
                        queue.counter))));
        out.words(Structs.words(routes.keySet().stream()));
    }
}
