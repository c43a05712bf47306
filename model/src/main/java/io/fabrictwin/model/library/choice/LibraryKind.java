package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.units.Size;

/** A collective library, as far as its constants go. They come from its source, and none is fitted. */
public enum LibraryKind {
    NONE,
    NCCL,
    RCCL;

    /** The share of the bytes on the wire that is payload. */
    public double payload(Protocol protocol) {
        return switch (protocol) {
            case LL -> 0.5;
            case LL128 -> this == RCCL ? 56.0 / 64 : 120.0 / 128;
            case SIMPLE -> 1;
        };
    }

    private long threads(Protocol protocol) {
        return this == RCCL ? 256 : protocol == Protocol.LL128 ? 640 : 512;
    }

    /** The payload of one of a connection's eight slots, where Simple's buffer has so many bytes. */
    public long slot(Protocol protocol, long simpleBuffer) {
        return switch (protocol) {
            case LL -> threads(protocol) * 64;
            case LL128 -> Math.round(threads(protocol) * (this == RCCL ? 28 : 120) * 8 * payload(protocol));
            case SIMPLE -> simpleBuffer / 8 / 16 * 16;
        };
    }

    /** Under LL and LL128 a GPU passes on what half of its threads hold, without waiting for the rest of the slot. */
    public long grain(Protocol protocol) {
        if (this == NONE || protocol == Protocol.SIMPLE) {
            return Size.MAX;
        }
        return Long.highestOneBit(threads(protocol) / 2 * (protocol == Protocol.LL ? 8 : this == RCCL ? 32 : 64));
    }

    /** Whether a tree gives half of its threads to each direction. Otherwise all go up, and then all come down. */
    public boolean splitsTree(Protocol protocol) {
        return this != RCCL || protocol != Protocol.SIMPLE;
    }

    /** Across nodes, a peer gets fewer channels until no channel has more peers than this. */
    public int peersPerChannel() {
        return this == RCCL ? 4 : 8;
    }

    /** Whether by default a send to another rail first crosses the node, to the GPU on that rail. */
    public boolean usesPxn(int ranks) {
        return this == NCCL || (this == RCCL && ranks >= 32);
    }
}
