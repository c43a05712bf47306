package io.fabrictwin.model.workload.collective;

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
        long threads = this == RCCL ? 256 : protocol == Protocol.LL128 ? 640 : 512;
        return threads
                * switch (protocol) {
                    case LL -> algorithm == Algorithm.RING ? 8L * ranks : 8;
                    case LL128 -> 8;
                    case SIMPLE -> 64;
                };
    }

    /** The most that one channel of a ring sends at a time. */
    long ringSlice(Protocol protocol) {
        return protocol == Protocol.SIMPLE && this != NONE ? 2 * SLOT : chunk(protocol);
    }

    /** The most that one channel of a chain or a tree sends at a time. */
    long chunk(Protocol protocol) {
        if (this == NONE) {
            return Size.MAX;
        }
        return switch (protocol) {
            case LL -> 32 * Size.KIB;
            case LL128 -> 576_000;
            case SIMPLE -> SLOT;
        };
    }
}
