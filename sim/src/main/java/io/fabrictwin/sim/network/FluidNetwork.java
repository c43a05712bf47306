package io.fabrictwin.sim.network;

import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.hardware.Route;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Messages are flows that share the links fairly, and fly for a fixed latency. There are no packets: loss, outages and
 * queues are rules laid over the flows, in {@link LinkFaults}, {@link SwitchQueue} and {@link PfcVictims}.
 */
public final class FluidNetwork implements NetworkModel {
    private static final SwitchQueue[] NO_QUEUES = {};

    final ClusterState state;
    final Usage usage;
    final Tally[] jobs;
    final LinkFaults faults;
    final PfcVictims victims;

    private final Map<Integer, Optional<SwitchQueue>> queues = new TreeMap<>();

    /** @param jobs the totals of each job, to add to */
    public FluidNetwork(ClusterState state, Usage usage, Tally[] jobs) {
        this.usage = usage;
        this.jobs = jobs;
        this.state = state;
        faults = new LinkFaults(state);
        victims = new PfcVictims(state);
    }

    /** The queues on these routes; none where the fabric has no queues. */
    SwitchQueue[] queues(Route[] routes) {
        if (state.plan.cluster().network().queues() == Network.Queues.NONE) {
            return NO_QUEUES;
        }
        return Arrays.stream(routes)
                .flatMapToInt(route -> Arrays.stream(route.resources()))
                .mapToObj(id -> queues.computeIfAbsent(
                        state.fold.slot(state.fabric, id), slot -> SwitchQueue.of(state, id, victims)))
                .flatMap(Optional::stream)
                .distinct()
                .toArray(SwitchQueue[]::new);
    }

    @Override
    public Optional<Finding> failure() {
        return faults.failure();
    }

    @Override
    public boolean hasFailed(int job) {
        return faults.hasFailed(job);
    }

    @Override
    public NetworkConnection connect(ConnectionEnds ends) {
        return new FluidConnection(this, ends);
    }

    @Override
    public void report() {
        boolean pauses = state.plan.cluster().network().queues() == Network.Queues.LOSSLESS;
        queues.values().stream()
                .flatMap(Optional::stream)
                .filter(queue -> queue.longestDelay > 0)
                .forEach(queue -> {
                    Tally tally = usage.resource(queue.resource);
                    tally.queueDelay = queue.longestDelay;
                    tally.paused = pauses ? queue.standingTime() : 0;
                });
        victims.report(usage);
    }
}
