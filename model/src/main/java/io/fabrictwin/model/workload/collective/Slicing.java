package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import java.util.function.Consumer;

/**
 * How a bundle cuts its data. The counts follow the library's chunk sizes, up to the bound past which more slices would
 * change the time little and only slow the engines.
 *
 * @param notes hears when the bound lengthens the time by more than a few percent
 */
record Slicing(Call call, Choice choice, Consumer<String> notes) {
    /** Filling a pipeline then takes at most this fraction of its time. */
    private static final int SLICES_PER_STAGE = 32;

    /** A pipeline with more transfers than this, which take seconds to simulate, makes do with fewer slices. */
    private static final long QUICK_TRANSFERS = 1 << 19;

    private static final int FEWEST_PER_STAGE = 8;
    private static final long MOST_TRANSFERS = 50_000_000;
    private static final double WORTH_A_NOTE = 0.04;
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
    Cut chain(Bundle bundle, int bundles) {
        long chunk = call.library().chunk(choice.protocol());
        if (choice.protocol() == Protocol.LL128) {
            chunk = halved(chunk, bundle.bytesPerChannel(), call.cluster().nodes(), SMALL_CHUNK);
        } else if (call.library() == Library.RCCL) {
            for (int scale = 8; scale >= 1; scale /= 2) {
                chunk = halved(chunk, bundle.bytesPerChannel(), 8 * scale, scale * SMALL_CHUNK);
            }
        }
        return cut(bundle, chunk, call.ranks() - 1, bundles);
    }

    Cut tree(Bundle bundle, int bundles) {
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
        return cut(bundle, chunk, 2 * depth, 2 * bundles);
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
        return slices(block / choice.channels(), switchChunk(block), 2 + 2 * levels(), 8);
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

    private Cut cut(Bundle bundle, long chunk, int stages, int hops) {
        long bytes = bundle.bytesPerChannel();
        int slices = slices(bytes, Math.min(chunk, call.library().grain(choice.protocol())), stages, hops);
        return new Cut(slices, Integer.highestOneBit((int) Math.max(1, slices / Part.ceilDiv(bytes, chunk))));
    }

    /**
     * The bound is a power of two, so that the usual sizes give equal slices, whose steps an engine can fold.
     *
     * @param hops the transfers that a rank makes for each slice
     */
    private int slices(long bytes, long chunk, int stages, int hops) {
        long wanted = Math.max(1, Part.ceilDiv(bytes, chunk));
        long perSlice = (long) call.ranks() * hops;
        long quick = Math.max((long) FEWEST_PER_STAGE * stages, QUICK_TRANSFERS / perSlice);
        long bound = Long.highestOneBit(Math.min((long) SLICES_PER_STAGE * stages, quick));
        long slices = Math.min(
                wanted,
                call.settings()
                        .find(CollectiveKeys.MAX_SLICES)
                        .map(Long::valueOf)
                        .orElse(bound));
        if (slices * perSlice > MOST_TRANSFERS) {
            throw call.settings()
                    .error(
                            Cluster.NODES,
                            "this " + call.operation() + " by " + choice.algorithm() + " has "
                                    + Numbers.grouped(slices * perSlice)
                                    + " transfers, past the limit of " + Numbers.grouped(MOST_TRANSFERS)
                                    + ", and no two nodes do the same work; use fewer nodes or bytes, lower "
                                    + CollectiveKeys.MAX_SLICES.name()
                                    + (call.operation().isRooted() ? "" : ", or set env.NCCL_ALGO to Ring"));
        }
        double excess = (1 + (double) stages / slices) / (1 + (double) stages / wanted) - 1;
        if (excess > WORTH_A_NOTE) {
            notes.accept("To stay quick the plan has " + slices
                    + " slices where the library has more, which adds up to " + Math.round(100 * excess)
                    + "% to the time; " + CollectiveKeys.MAX_SLICES.name() + " sets the bound.");
        }
        return (int) slices;
    }
}
