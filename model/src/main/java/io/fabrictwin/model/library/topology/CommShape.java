package io.fabrictwin.model.library.topology;

import io.fabrictwin.model.hardware.Cluster;

/**
 * How a communicator lies on the cluster. As in NCCL, a node here is a load/store domain, however many hosts it spans.
 *
 * @param gpusPerNode the most that it has in one node
 * @param gpusPerHost the most that it has in one host
 * @param gpusPerNic how many of its GPUs share a NIC
 * @param dense whether every node has equally many of its ranks, and they are consecutive
 */
public record CommShape(
        Cluster cluster, int ranks, int nodes, int gpusPerNode, int gpusPerHost, int gpusPerNic, boolean dense) {
    public NodeOrders orders() {
        return new NodeOrders(cluster, nodes > 1, gpusPerNode, gpusPerNic);
    }

    /** Whether a node's GPUs hang from different leaves, so that it matters which of them sends. */
    public boolean onRails() {
        return cluster.network().topology().hasRails() && gpusPerHost > gpusPerNic;
    }
}
