package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.units.Size;

/**
 * Into how many slices a bundle cuts its data. The counts follow the library's chunk sizes, up to the bound past which
 * more slices would change the time by a few percent at most and only slow the engines.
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

    /** For a broadcast or a reduce. LL128 passes a chunk on before all of it has come, as small slices do. */
    int chain(Bundle bundle) {
        long chunk = call.library().chunk(choice.protocol() == Protocol.SIMPLE ? Protocol.SIMPLE : Protocol.LL);
        return slices(bundle.bytesPerChannel(), chunk, call.ranks() - 1);
    }

    int tree(Bundle bundle) {
        int depth = call.cluster().gpusPerNode() - 1 + levels();
        long bytes = bundle.bytesPerChannel();
        long chunk = call.library().chunk(choice.protocol());
        chunk = halved(chunk, bytes, 8L * depth, 4 * SMALL_CHUNK);
        chunk = halved(chunk, bytes, 4L * depth, 2 * SMALL_CHUNK);
        chunk = halved(chunk, bytes, depth, SMALL_CHUNK);
        return slices(bytes, chunk, 2 * depth);
    }

    /** For NVLS and NVLSTree, where every channel has a piece of each GPU's block. */
    int switched(long block) {
        long bytes = block / choice.channels();
        long chunk = call.library() == Library.NONE ? Size.MAX : 4 * SMALL_CHUNK;
        chunk = halved(chunk, bytes, call.spansNodes() ? 16 : 64, 2 * SMALL_CHUNK);
        chunk = halved(chunk, bytes, 8, SMALL_CHUNK);
        chunk = halved(chunk, bytes, 2, SMALL_CHUNK / 2);
        return slices(bytes, chunk, 2 + 2 * levels());
    }

    private int levels() {
        return 32 - Integer.numberOfLeadingZeros(call.cluster().nodes() - 1);
    }

    /** The libraries halve a chunk, down to a floor, while there are too few to fill the pipeline. */
    private long halved(long chunk, long bytes, long wanted, long floor) {
        long halved = chunk;
        while (call.library() != Library.NONE && bytes / halved < wanted && halved > floor) {
            halved /= 2;
        }
        return halved;
    }

    private static int slices(long bytes, long chunk, int stages) {
        return (int) Math.max(1, Math.min(Part.ceilDiv(bytes, chunk), (long) SLICES_PER_STAGE * stages));
    }
}
