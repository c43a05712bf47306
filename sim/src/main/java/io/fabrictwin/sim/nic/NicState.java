package io.fabrictwin.sim.nic;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.hardware.Endpoint;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.sim.network.NetworkModel;
import io.fabrictwin.sim.shortcut.Weights;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.state.ObjectPool;
import io.fabrictwin.sim.state.RankTable;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The NICs and proxy threads of every simulated rank. Each part is made when it is first used. */
public final class NicState {
    /** Each costs about a kilobyte. */
    private static final int MOST_IN_FLIGHT = 1 << 22;

    /** Beyond so many idle queue pairs the oldest is closed, or a large all-to-all would keep one for every pair of ranks. */
    private static final int MOST_IDLE = 1 << 15;

    final ClusterState state;
    final NetworkModel network;
    final Weights weights;
    final ObjectPool<WorkRequest> requests = new ObjectPool<>(this::newRequest);

    private final RankTable<ContextQueues> contexts;
    private final RankTable<ProxyThread> proxies;
    private final Map<Integer, SerialStage> pipelines = new HashMap<>();
    private final ArrayDeque<QueuePairState> idle = new ArrayDeque<>();
    private int queuePairs;
    private int closed;
    private long completed;

    public NicState(ClusterState state, NetworkModel network, Weights weights) {
        this.state = state;
        this.network = network;
        this.weights = weights;
        contexts = new RankTable<>(
                state.fold.ranks(),
                state.plan.contexts().size(),
                (rank, index) -> new ContextQueues(this, rank, index));
        proxies = new RankTable<>(
                state.fold.ranks(), Transports.MOST_PROXY_THREADS, (rank, index) -> new ProxyThread(state.clock));
    }

    ContextQueues context(int rank, int index) {
        return contexts.get(rank, index);
    }

    ProxyThread proxy(ContextQueues context) {
        return proxies.get(context.rank, context.index % context.transport.proxyThreads());
    }

    SerialStage pipeline(Endpoint end) {
        return pipelines.computeIfAbsent(state.fabric.pipeline(end), id -> new SerialStage(state.clock));
    }

    /** Returns how many were made before. */
    int countQueuePair() {
        return queuePairs++;
    }

    /** Takes back a WQE that has completed. */
    void retire(WorkRequest request, QueuePairState pair) {
        completed++;
        requests.give(request);
        if (--pair.underWay > 0 || pair.listedIdle || !pair.context.hasManyPeers()) {
            return;
        }
        pair.listedIdle = true;
        idle.add(pair);
        if (idle.size() > MOST_IDLE) {
            QueuePairState oldest = idle.remove();
            oldest.listedIdle = false;
            closed += oldest.context.closeIfIdle(oldest) ? 1 : 0;
        }
    }

    public void closeAll() {
        contexts.made().forEach(ContextQueues::closeAll);
    }

    public long completed() {
        return completed;
    }

    private WorkRequest newRequest() {
        if (requests.made() + queuePairs - closed >= MOST_IN_FLIGHT) {
            throw new BadInputException("the plan needs more than " + Numbers.grouped(MOST_IN_FLIGHT)
                    + " queue pairs and WQEs at once, which is the simulator's limit; use fewer ranks or puts, or limit"
                    + " cluster.nic.send_queue_depth");
        }
        return new WorkRequest(this);
    }

    /** The WQEs that were posted and that no doorbell has covered, by rank and context. */
    public List<Explanations.Unrung> unrung() {
        return contexts.made()
                .map(context -> new Explanations.Unrung(
                        context.rank,
                        context.index,
                        context.queues.stream().mapToLong(SendQueue::unrung).sum()))
                .filter(queue -> queue.wqes() > 0)
                .toList();
    }
}
