package io.fabrictwin.sim.network;

import io.fabrictwin.model.result.Finding;
import io.fabrictwin.sim.telemetry.Tally;
import io.fabrictwin.sim.telemetry.Usage;
import java.util.Optional;

/**
 * The one seam between the NICs and the network. A NIC {@linkplain NetworkConnection#start starts} a message, and hears when
 * it has {@linkplain NetworkMessage#landed landed} and when it is {@linkplain NetworkMessage#acknowledged acknowledged}.
 * Routes, sharing, latency and the order of arrival are decided behind it, and nowhere else.
 */
public interface NetworkModel {
    NetworkConnection connect(ConnectionEnds ends);

    /** Adds what every connection carried to the usage, and to each job's totals. */
    void report(Usage usage, Tally[] jobs);

    /** Why queue pairs failed, if any did. Their messages never land. */
    Optional<Finding> failure();

    boolean hasFailed(int job);
}
