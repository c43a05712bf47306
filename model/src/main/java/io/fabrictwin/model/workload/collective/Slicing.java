package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.units.Size;

/**
 * How a bundle cuts its data. The counts follow the library's chunk sizes, up to the bound past which more slices would
 * change the time by a few percent at most and only slow the engines.
 */
record Slicing(Call call, Choice choice) {
    /** Filling a pipeline then takes at most this fraction of its time. */
    private static final int SLICES_PER_STAGE = 32;

    private static final long SMALL_CHUNK = 32 * Size.KIB;

    /** For each step of a ring, whose ranks all send at once, so that it has no pipeline to fill. */
    int ring(Bundle bundle) {
        long slices = Part.ceilDiv(bundle.bytesPerChannel(), call.library().ringSlice(choice.protocol()));
        if (call.spansNodes() && call.library() != Library.NONE) {
            // One slice is summed while another is on the wire. LL128 does the same within a chunk.
            slices = Math.max(slices, Math.min(2, bundle.bytesPerChannel() / SMALL_CHUNK));
        }
        int most = Math.max(call.cluster().gpusPerNode() == 1 ? 4 : 2, 2 * SLICES_PER_STAGE / call.ranks());
        return (int) Math.max(1, Math.min(slices, most));
    }

    /** For a broadcast or a reduce. */
    Cut chain(Bundle bundle) {
        long chunk = call.library().chunk(choice.protocol());
        if (choice.protocol() == Protocol.LL128) {
            chunk = halved(chunk, bundle.bytesPerChannel(), call.cluster().nodes(), SMALL_CHUNK);
        }
        return cut(bundle, chunk, call.ranks() - 1);
    }

    Cut tree(Bundle bundle) {
        int gpus = call.cluster().gpusPerNode();
        int depth = gpus - 1 + levels();
        long bytes = bundle.bytesPerChannel();
        long chunk = call.library().chunk(choice.protocol());
        if (choice.protocol() == Protocol.LL128) {
            double steps = (1 + levels() + 0.1 * gpus) / gpus;
            chunk = halved(chunk, bytes, 64 * steps, 4 * SMALL_CHUNK);
            chunk = halved(chunk, bytes, 16 * steps, SMALL_CHUNK);
        } else if (!call.library().splitsTree(choice.protocol())) {
            chunk = halved(chunk, bytes, 8 * depth, 4 * SMALL_CHUNK);
            chunk = halved(chunk, bytes, 4 * depth, 2 * SMALL_CHUNK);
            chunk = halved(chunk, bytes, depth, SMALL_CHUNK);
        }
        return cut(bundle, chunk, 2 * depth);
    }

    /** What one channel of NVLS or NVLSTree takes at a time from each head's block. */
    long switchChunk(long block) {
        long bytes = block / choice.channels();
        long chunk = call.library() == Library.NONE ? Size.MAX : call.settings().get(CollectiveKeys.NVLS_CHUNK);
        int[] wanted = call.spansNodes() ? new int[] {32, 16, 4, 1} : new int[] {64, 8, 2};
        long smaller = (call.spansNodes() ? 8 : 2) * SMALL_CHUNK;
        for (int i = 0; i < wanted.length && call.library() != Library.NONE; i++) {
            chunk = bytes / chunk < wanted[i] ? Math.min(chunk, smaller >> i) : chunk;
        }
        return chunk;
    }

    int switched(long block) {
        return slices(block / choice.channels(), switchChunk(block), 2 + 2 * levels());
    }

    private int levels() {
        return 32 - Integer.numberOfLeadingZeros(call.cluster().nodes() - 1);
    }

    /** The libraries halve a chunk, down to a floor, while there are too few to fill the pipeline. */
    private long halved(long chunk, long bytes, double wanted, long floor) {
        long halved = chunk;
        while (call.library() != Library.NONE && bytes < wanted * halved && halved > floor) {
            halved /= 2;
        }
        return halved;
    }

    private Cut cut(Bundle bundle, long chunk, int stages) {
        long bytes = bundle.bytesPerChannel();
        int slices = slices(bytes, Math.min(chunk, call.library().grain(choice.protocol())), stages);
        return new Cut(slices, Integer.highestOneBit((int) Math.max(1, slices / Part.ceilDiv(bytes, chunk))));
    }

    /** The bound is a power of two, so that the usual sizes give equal slices, whose steps an engine can fold. */
    private static int slices(long bytes, long chunk, int stages) {
        return (int)
                Math.max(1, Math.min(Part.ceilDiv(bytes, chunk), Long.highestOneBit((long) SLICES_PER_STAGE * stages)));
    }
}
