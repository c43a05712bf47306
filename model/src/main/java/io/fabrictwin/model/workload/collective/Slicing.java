package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import java.util.Optional;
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

    /** A pipeline with more transfers than this, which take about a second to simulate, is streamed. */
    private static final long QUICK_TRANSFERS = 1 << 17;

    /** Streaming takes up to this many turns itself. */
    private static final int FEWEST_STREAMED = 5;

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
        return cut(bundle.bytesPerChannel(), chunk, grain(), call.ranks() - 1, bundles);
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
        return cut(bundle.bytesPerChannel(), chunk, grain(), 2 * depth, 2 * bundles);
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

    Cut switched(long block) {
        long chunk = switchChunk(block);
        return cut(
                block / choice.channels(),
                chunk,
                chunk,
                2 + 2 * levels(),
                8 * call.cluster().nicsPerGpu());
    }

    private long grain() {
        return call.library().grain(choice.protocol());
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

    /**
     * The bound is a power of two, so that the usual sizes give equal slices, whose steps an engine can fold.
     *
     * @param hops the transfers that a rank makes for each slice
     */
    private Cut cut(long bytes, long chunk, long grain, int stages, int hops) {
        long chunks = Math.max(1, Part.ceilDiv(bytes, chunk));
        long wanted = Math.max(chunks, Part.ceilDiv(bytes, grain));
        Optional<Integer> asked = call.settings().find(CollectiveKeys.MAX_SLICES);
        long slices = Math.min(wanted, asked.orElse(Integer.highestOneBit(SLICES_PER_STAGE * stages)));
        long perSlice = (long) call.ranks() * hops;
        // A run on devices must deliver the real bytes.
        boolean mayStream = asked.isEmpty() && call.settings().get(Transports.POSTER) == Transports.Poster.LIBRARY;
        if (mayStream && slices * perSlice > QUICK_TRANSFERS && chunks > 1 && wanted > FEWEST_STREAMED) {
            notes.accept(
                    "There are too many slices to list, so each hop streams stand-in bytes between its first slice and its last; "
                            + CollectiveKeys.MAX_SLICES.name() + " lists them.");
            return new Cut.Streamed(wanted, (int) Math.min(wanted / chunks, (wanted - 1) / 2));
        }
        weigh(slices, wanted, stages, perSlice);
        return new Cut.Listed((int) slices, Integer.highestOneBit((int) Math.max(1, slices / chunks)));
    }

    /** Refuses a list of slices that is too long, and owns up to one that is too coarse. */
    private void weigh(long slices, long wanted, int stages, long perSlice) {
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
    }
}
