package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.units.Size;

/** A collective library, as far as its constants go. They come from its source, and none is fitted. */
enum Library {
    NONE,
    NCCL,
    RCCL;

    /** One of a connection's eight buffer slots under Simple. */
    private static final long SLOT = 512 * Size.KIB;

    /** The share of the bytes on the wire that is payload. */
    double payload(Protocol protocol) {
        return switch (protocol) {
            case LL -> 0.5;
            case LL128 -> this == RCCL ? 56.0 / 64 : 120.0 / 128;
            case SIMPLE -> 1;
        };
    }

    /** Channels are dropped until each has this much of the message. */
    long leastPerChannel(Algorithm algorithm, Protocol protocol, int ranks) {
        if (this == NONE) {
            return Part.ELEMENT;
        }
        return threads(protocol)
                * switch (protocol) {
                    case LL -> algorithm == Algorithm.RING ? 8L * ranks : 8;
                    case LL128 -> 8;
                    case SIMPLE -> 64;
                };
    }

    private long threads(Protocol protocol) {
        return this == RCCL ? 256 : protocol == Protocol.LL128 ? 640 : 512;
    }

    /** The most that one channel of a ring sends at a time. */
    long ringSlice(Protocol protocol) {
        return protocol == Protocol.SIMPLE && this != NONE ? 2 * SLOT : chunk(protocol);
    }

    /** The most that one channel of a chain or a tree sends at a time: the payload of a buffer slot. */
    long chunk(Protocol protocol) {
        if (this == NONE) {
            return Size.MAX;
        }
        return switch (protocol) {
            case LL -> threads(protocol) * 64;
            case LL128 -> Math.round(threads(protocol) * (this == RCCL ? 28 : 120) * 8 * payload(protocol));
            case SIMPLE -> SLOT;
        };
    }

    /** Under LL and LL128 a GPU passes on what half of its threads hold, without waiting for the rest of the chunk. */
    long grain(Protocol protocol) {
        if (this == NONE || protocol == Protocol.SIMPLE) {
            return chunk(protocol);
        }
        return Long.highestOneBit(threads(protocol) / 2 * (protocol == Protocol.LL ? 8 : this == RCCL ? 32 : 64));
    }

    /** Whether a tree gives half of its threads to each direction. Otherwise all go up, and then all come down. */
    boolean splitsTree(Protocol protocol) {
        return this != RCCL || protocol != Protocol.SIMPLE;
    }

    /** Across nodes, a peer gets fewer channels until no channel has more peers than this. */
    int peersPerChannel() {
        return this == RCCL ? 4 : 8;
    }

    /** Whether by default a send to another rail first crosses the node, to the GPU on that rail. */
    boolean usesPxn(int ranks) {
        return this == NCCL || (this == RCCL && ranks >= 32);
    }

    /** Up to this size an all-gather sends each block straight to every peer. */
    long mostGatheredDirectly(Cluster cluster) {
        if (this != RCCL || cluster.ranks() % 8 != 0) {
            return 0;
        }
        return Size.MIB * (cluster.nodes() == 1 ? 8 : cluster.nodes() < 64 ? 2L * cluster.nodes() : 72);
    }
}
