package io.fabrictwin.sim.network;

import io.fabrictwin.sim.state.ClusterState;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.ArrayList;
import java.util.List;

/** A network without queues or loss: messages are flows that share the links fairly, and fly for a fixed latency. */
public final class FluidNetwork implements NetworkModel {
    final ClusterState state;
    final List<NetworkPath> paths = new ArrayList<>();

    public FluidNetwork(ClusterState state) {
        this.state = state;
    }

    @Override
    public NetworkConnection connect(ConnectionEnds ends) {
        return new FluidConnection(this, ends);
    }

    @Override
    public void report(Usage usage, Tally[] jobs) {
        paths.forEach(path -> path.report(usage, jobs));
    }
}
