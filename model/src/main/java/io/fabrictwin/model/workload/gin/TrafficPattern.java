package io.fabrictwin.model.workload.gin;

import io.fabrictwin.model.hardware.Cluster;

/** Who puts to whom. A rank's peers are numbered from 0, and so are the senders that reach it. */
public enum TrafficPattern {
    /** To the same-numbered rank on the next node. */
    RAIL_PEER,
    /** To the next rank. */
    RING,
    /** Every other rank to rank 0. */
    INCAST,
    /** To every other rank, the nearest after it first. */
    ALL_PAIRS;

    int peers(Cluster cluster, int rank) {
        return switch (this) {
            case RAIL_PEER, RING -> 1;
            case INCAST -> rank == 0 ? 0 : 1;
            case ALL_PAIRS -> cluster.ranks() - 1;
        };
    }

    int peer(Cluster cluster, int rank, int index) {
        return switch (this) {
            case RAIL_PEER -> (rank + cluster.gpusPerNode()) % cluster.ranks();
            case RING, ALL_PAIRS -> (rank + 1 + index) % cluster.ranks();
            case INCAST -> 0;
        };
    }

    int senders(Cluster cluster, int rank) {
        return this == INCAST ? (rank == 0 ? cluster.ranks() - 1 : 0) : peers(cluster, rank);
    }

    /** How many whole source buffers a rank receives. */
    int inboxes(Cluster cluster, int rank) {
        return this == INCAST ? senders(cluster, rank) : 1;
    }

    /** Which of those a sender fills. Elsewhere than in an incast, senders fill different parts of one. */
    int inbox(int sender) {
        return this == INCAST ? sender - 1 : 0;
    }
}
