package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.hardware.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * Whom an op is aimed at.
 *
 * @param one null for {@code others}, which repeats the op for every rank but the lane's own
 * @param instead for an op that cannot use the NIC, what the user could write in its place; otherwise empty
 */
record Peer(String field, @Nullable Expression one, Cluster cluster, String instead) {
    static Peer self(Cluster cluster) {
        return new Peer("", Bindings::rank, cluster, "");
    }

    static Peer read(Node node, String field, Scope scope, String instead) {
        boolean others = node.scalar(field).equalsIgnoreCase("others");
        return new Peer(field, others ? null : scope.number(node, field), scope.cluster, instead);
    }

    static int rank(long rank, String field, Cluster cluster) {
        if (rank < 0 || rank >= cluster.ranks()) {
            throw new IllegalArgumentException(field + ": there is no rank " + rank + "; pick one from 0 to "
                    + (cluster.ranks() - 1) + ", or raise cluster.nodes or cluster.gpus_per_node");
        }
        return (int) rank;
    }

    /** How often the op is repeated. */
    int count() {
        return one == null ? cluster.ranks() - 1 : 1;
    }

    int of(Bindings bindings, long index) {
        int rank = bindings.rank();
        int peer = rank(one != null ? one.at(bindings) : index < rank ? index : index + 1, field, cluster);
        if (!instead.isEmpty() && !cluster.canLoadStore(rank, peer)) {
            throw new IllegalArgumentException(field + ": rank " + rank + " cannot reach rank " + peer
                    + " directly, as they are in different nodes; use a " + instead
                    + ", or raise cluster.gpus_per_node");
        }
        return peer;
    }
}
