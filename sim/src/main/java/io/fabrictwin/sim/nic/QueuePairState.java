package io.fabrictwin.sim.nic;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.plan.QueuePair;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.sim.network.ConnectionEnds;
import io.fabrictwin.sim.network.NetworkConnection;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The NIC's side of one context's connection to one peer, or of a bundle of alike ones. */
final class QueuePairState {
    final ContextQueues context;
    final int peer;

    /** The simulated rank that stands for the peer. */
    final int peerImage;

    final int job;

    /** Tells its accesses, which follow one another, from every lane's and every other queue pair's. */
    final int order;

    final NetworkConnection connection;

    /** Null unless a proxy posts. */
    final @Nullable DescriptorRing ring;

    /** The one lane that has posted on it; null once another has. */
    @Nullable
    LanePoster solePoster;

    /** WQEs that are written and not completed. */
    int underWay;

    boolean listedIdle;

    /** Whether a steady state counts on it, so that it must stay open. */
    boolean pinned;

    boolean closed;

    /** Each pipeline that a member is on. */
    private final SerialStage.User[] pipelines;

    private @Nullable SendQueue lastQueue;

    QueuePairState(NicState nics, ContextQueues context, int peer, int job, LanePoster first) {
        solePoster = first;
        this.context = context;
        this.peer = peer;
        this.job = job;
        peerImage = nics.state.fold.standIn(peer);
        order = ~nics.countQueuePair();
        int[] contexts = nics.weights.queuePairs(context.rank, context.index, peer);
        QueuePair[] pairs = new QueuePair[contexts.length];
        Arrays.setAll(pairs, i -> nics.state.plan.wiring().queuePair(context.rank, contexts[i], peer));
        ConnectionEnds ends =
                new ConnectionEnds(job, context.rank, peer, context.transport, contexts, pairs, nics.weights.drifts());
        pipelines = pipelines(nics, ends);
        connection = nics.network.connect(ends);
        ring = context.transport.posting() == Posting.PROXY
                ? new DescriptorRing(nics.state.clock, nics.proxy(context), ends)
                : null;
    }

    private static SerialStage.User[] pipelines(NicState nics, ConnectionEnds ends) {
        Map<SerialStage, Integer> members = new LinkedHashMap<>();
        for (int i = 0; i < ends.pairs().length; i++) {
            members.merge(nics.pipeline(ends.near(i, Memory.GPU)), 1, Integer::sum);
        }
        long cost = nics.state.plan.cluster().nic().wqeCost();
        SerialStage.User[] users = new SerialStage.User[members.size()];
        int next = 0;
        for (Map.Entry<SerialStage, Integer> each : members.entrySet()) {
            users[next++] = each.getKey().new User(cost, each.getValue(), ends.drifts());
        }
        return users;
    }

    PostingRules rules() {
        return context.transport.rules();
    }

    SendQueue queue(int id) {
        if (lastQueue == null || lastQueue.id != id) {
            lastQueue = context.queue(id);
        }
        return lastQueue;
    }

    /** When a WQE that is rung now will be ready to stream. */
    long prepare() {
        long ready = 0;
        for (SerialStage.User pipeline : pipelines) {
            ready = Math.max(ready, pipeline.take());
        }
        return ready;
    }
}
