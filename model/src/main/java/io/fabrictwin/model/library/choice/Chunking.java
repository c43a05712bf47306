package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Sizes;

/** The library's chunk sizes for a call. Each method takes the bytes that one channel has to move. */
public record Chunking(CallRequest request, Protocol protocol) {
    private static final long SMALL = 32 * Size.KIB;

    /** LL128 moves whole lines of a warp's registers. */
    private static final long LL128_GRAIN = 1920;

    /** The payload of one slot. Without a library a step goes whole. */
    public long slot() {
        if (request.library() == LibraryKind.NONE) {
            return Size.MAX;
        }
        Settings settings = request.settings();
        long buffer = protocol != Protocol.SIMPLE
                ? 0
                : settings.find(LibraryKeys.BUFFER_SIZE).orElseGet(() -> settings.get(LibraryKeys.SIMPLE_BUFFER));
        return request.library().slot(protocol, buffer);
    }

    /** In how many pieces a chunk cuts through a GPU. */
    public long pieces(long chunk) {
        return Sizes.ceilDiv(chunk, request.library().grain(protocol));
    }

    /** For a broadcast or a reduce. */
    public long chain(long bytes) {
        long chunk = slot();
        if (protocol == Protocol.LL128) {
            chunk = lines(halved(chunk, bytes, request.shape().nodes(), SMALL));
        } else if (request.library() == LibraryKind.RCCL && protocol == Protocol.SIMPLE) {
            for (int scale = 8; scale >= 1; scale /= 2) {
                chunk = halved(chunk, bytes, 8 * scale, scale * SMALL);
            }
        }
        return Math.min(chunk, bytes);
    }

    public long tree(long bytes) {
        int gpus = request.shape().gpusPerNode();
        int levels = 31 - Integer.numberOfLeadingZeros(request.shape().nodes());
        long chunk = slot();
        if (protocol == Protocol.LL128) {
            double steps = (1 + levels + 0.1 * gpus) / gpus;
            chunk = lines(halved(halved(chunk, bytes, 64 * steps, 4 * SMALL), bytes, 16 * steps, SMALL));
        } else if (!request.library().splitsTree(protocol)) {
            int depth = gpus - 1 + levels;
            chunk = halved(chunk, bytes, 8 * depth, 4 * SMALL);
            chunk = halved(chunk, bytes, 4 * depth, 2 * SMALL);
            chunk = halved(chunk, bytes, depth, SMALL);
        }
        return Math.min(chunk, bytes);
    }

    /** Of NVLS and NVLSTree, for one head's part of the channel's bytes. */
    public long switched(long bytes) {
        if (request.library() == LibraryKind.NONE) {
            return bytes;
        }
        long chunk = request.settings().get(LibraryKeys.NVLS_CHUNK) / 16 * 16;
        // Only the default is halved on many nodes.
        if (request.shape().nodes() >= 4 && chunk == 4 * SMALL) {
            chunk /= 2;
        }
        int[] wanted = request.spansNodes() ? new int[] {32, 16, 4, 1} : new int[] {64, 8, 2};
        for (int i = 0; i < wanted.length; i++) {
            chunk = bytes / chunk < wanted[i] ? Math.min(chunk, (request.spansNodes() ? 8 : 2) * SMALL >> i) : chunk;
        }
        return Math.min(chunk, bytes);
    }

    public long pat(long bytes) {
        int wanted = request.operation() == CollectiveOp.ALL_GATHER ? 32 : 16;
        return halved(slot(), bytes, wanted, 2 * SMALL);
    }

    /** Of a send, whose chunks are smaller once the communicator spans nodes, even to a peer in the same one. */
    public SendChunks sends() {
        return new SendChunks(
                request.library() == LibraryKind.NONE
                        ? Size.MAX
                        : Math.min(
                                slot(),
                                request.spansNodes()
                                        ? request.settings().get(LibraryKeys.P2P_NETWORK_CHUNK)
                                        : 16 * SMALL));
    }

    private long lines(long chunk) {
        return request.library() == LibraryKind.NCCL ? chunk / LL128_GRAIN * LL128_GRAIN : chunk / 16 * 16;
    }

    /** The libraries halve a chunk, down to a floor, while there are too few to fill the pipeline. */
    private long halved(long chunk, long bytes, double wanted, long floor) {
        long halved = chunk;
        while (request.library() != LibraryKind.NONE && bytes < wanted * halved && halved > floor) {
            halved = halved / 32 * 16;
        }
        return halved;
    }
}
