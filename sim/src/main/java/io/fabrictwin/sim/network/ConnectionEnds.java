package io.fabrictwin.sim.network;

import io.fabrictwin.model.hardware.Endpoint;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.plan.QueuePair;
import io.fabrictwin.model.plan.Transport;

/**
 * Who a connection joins.
 *
 * @param rank the rank that posts
 * @param contexts the context of each queue pair that it stands for
 * @param pairs where each of those was created
 * @param drifts whether those may run ahead of it
 */
public record ConnectionEnds(
        int job, int rank, int peer, Transport transport, int[] contexts, QueuePair[] pairs, boolean drifts) {
    public Endpoint near(int member, Memory memory) {
        QueuePair.End end = pairs[member].sender();
        return new Endpoint(rank, memory, end.nic(), end.pipeline());
    }

    public Endpoint far(int member, Memory memory) {
        QueuePair.End end = pairs[member].receiver();
        return new Endpoint(peer, memory, end.nic(), end.pipeline());
    }
}
