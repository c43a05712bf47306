package io.fabrictwin.sim.nic;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.plan.QueuePair;
import io.fabrictwin.model.protocol.PostingRules;
import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.network.ConnectionEnds;
import io.fabrictwin.sim.network.NetworkConnection;
import java.util.Arrays;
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

    private final Clock clock;

    /** The pipeline of each member. */
    private final NicPipeline[] pipelines;

    private @Nullable SendQueue lastQueue;

    QueuePairState(NicState nics, ContextQueues context, int peer, int job, LanePoster first) {
        solePoster = first;
        this.context = context;
        this.peer = peer;
        this.job = job;
        clock = nics.state.clock;
        peerImage = nics.state.fold.standIn(peer);
        order = ~nics.countQueuePair();
        int[] contexts = nics.weights.queuePairs(context.rank, context.index, peer);
        QueuePair[] pairs = new QueuePair[contexts.length];
        Arrays.setAll(pairs, i -> nics.state.plan.wiring().queuePair(context.rank, contexts[i], peer));
        ConnectionEnds ends = new ConnectionEnds(job, context.rank, peer, context.transport, contexts, pairs);
        pipelines = new NicPipeline[pairs.length];
        Arrays.setAll(pipelines, i -> nics.pipeline(ends.near(i, Memory.GPU)));
        connection = nics.network.connect(ends);
        ring = context.transport.posting() == Posting.PROXY
                ? new DescriptorRing(clock, nics.proxy(context), context.transport, pairs.length)
                : null;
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

    /**
     * When a WQE that is rung now will be ready to stream. A bundle goes by its first member on each pipeline: real channels
     * fall into a file at their first hop, and do not wait for each other again at every later one.
     */
    long prepare() {
        long ready = 0;
        for (NicPipeline pipeline : pipelines) {
            ready = Math.max(ready, pipeline.nextReady(clock));
        }
        for (NicPipeline pipeline : pipelines) {
            pipeline.take(clock);
        }
        return ready;
    }
}
