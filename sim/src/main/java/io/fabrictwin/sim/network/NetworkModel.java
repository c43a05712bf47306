package io.fabrictwin.sim.network;

import io.fabrictwin.model.result.Finding;
import java.util.Optional;

/**
 * The one seam between the NICs and the network. A NIC {@linkplain NetworkConnection#start starts} a message, and hears when
 * it has {@linkplain NetworkMessage#landed landed} and when it is {@linkplain NetworkMessage#acknowledged acknowledged}.
 * Routes, sharing, latency and the order of arrival are decided behind it, and nowhere else.
 */
public interface NetworkModel {
    NetworkConnection connect(ConnectionEnds ends);

    /** Adds its own figures to the usage, once every connection is closed. */
    void report();

    /** Why queue pairs failed, if any did. Their messages never land. */
    Optional<Finding> failure();

    boolean hasFailed(int job);
}
