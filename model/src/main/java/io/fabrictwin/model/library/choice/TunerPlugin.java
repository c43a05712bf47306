package io.fabrictwin.model.library.choice;

import static io.fabrictwin.model.library.choice.Algorithm.NVLS_TREE;
import static io.fabrictwin.model.library.choice.Algorithm.RING;
import static io.fabrictwin.model.library.choice.Algorithm.TREE;
import static io.fabrictwin.model.library.choice.Protocol.LL;
import static io.fabrictwin.model.library.choice.Protocol.LL128;
import static io.fabrictwin.model.library.choice.Protocol.SIMPLE;

import io.fabrictwin.model.units.Size;
import java.util.List;

/** A plugin that NCCL asks before it consults its own estimates. These are aws-ofi-nccl's, on whole nodes. */
public enum TunerPlugin {
    NONE,
    AWS_P5,
    AWS_P5EN;

    private static final double ALL = 100 * 1024;

    /**
     * A pair that is picked up to a size, where no earlier region is.
     *
     * @param edge ranks and MiB by turns. The edge runs straight between them on logarithmic axes, and on past the last
     */
    private record SizeRegion(Algorithm algorithm, Protocol protocol, double... edge) {
        boolean holds(int ranks, long bytes) {
            int i = 0;
            while (i + 4 < edge.length && ranks > edge[i + 2]) {
                i += 2;
            }
            double slope = Math.log(edge[i + 3] / edge[i + 1]) / Math.log(edge[i + 2] / edge[i]);
            return bytes <= Math.round(Size.MIB * edge[i + 1] * Math.pow(ranks / edge[i], slope));
        }
    }

    // A region that ends at some scale drops to one MiB there, where an earlier one has taken over.
    private static final List<SizeRegion> P5_ALL_REDUCE = List.of(
            new SizeRegion(
                    TREE, LL128, 16, 30, 32, 36, 64, 112, 128, 288, 256, 288, 512, 320, 1024, 512, 2048, 384, 4096,
                    384),
            new SizeRegion(RING, LL128, 16, 1, 17, 1024, 64, 2048, 128, 2048, 160, 1280, 256, 2048, 257, 1),
            new SizeRegion(NVLS_TREE, SIMPLE, 16, ALL, 17, 1, 127, 1, 128, 6144, 160, 7680, 192, 9216));
    private static final List<SizeRegion> P5EN_ALL_REDUCE = List.of(
            new SizeRegion(TREE, LL, 16, 0.1875, 1024, 0.1875),
            new SizeRegion(TREE, LL128, 16, 12.5, 127, 123.5, 1024, 208),
            new SizeRegion(RING, LL128, 16, 28.5, 32, 280, 64, 562, 128, 524, 129, 1),
            new SizeRegion(NVLS_TREE, SIMPLE, 16, ALL, 32, 486, 256, 7168, 448, 16_384));
    private static final List<SizeRegion> P5EN_ALL_GATHER = List.of(
            new SizeRegion(RING, LL, 16, 0.75, 128, 4.5, 384, 13, 512, 19, 768, 27, 1024, 32),
            new SizeRegion(RING, LL128, 16, 226, 64, 912, 384, 6912, 896, 16_384));
    private static final List<SizeRegion> P5EN_REDUCE_SCATTER = List.of(
            new SizeRegion(RING, LL, 16, 0.75, 128, 4.5, 256, 7, 512, 18),
            new SizeRegion(RING, LL128, 16, 278, 32, 562, 128, 2304, 256, 6912, 640, 16_384));

    /** Whether the plugin has a view on the call, and the pair meets it. Past its regions it takes Ring and Simple. */
    boolean picks(CallRequest request, Algorithm algorithm, Protocol protocol) {
        List<SizeRegion> regions = regions(request);
        return !regions.isEmpty()
                && regions.stream()
                        .filter(region -> region.holds(request.ranks(), request.bytes()))
                        .findFirst()
                        .map(region -> region.algorithm == algorithm && region.protocol == protocol)
                        .orElse(algorithm == RING && protocol == SIMPLE);
    }

    /** The versions that know p5en leave two nodes to NCCL. */
    private List<SizeRegion> regions(CallRequest request) {
        if (this == NONE
                || request.shape().gpusPerNode() != 8
                || request.shape().nodes() < (this == AWS_P5 ? 2 : 3)) {
            return List.of();
        }
        return switch (request.operation()) {
            case ALL_REDUCE -> this == AWS_P5 ? P5_ALL_REDUCE : P5EN_ALL_REDUCE;
            case ALL_GATHER -> this == AWS_P5 ? List.of() : P5EN_ALL_GATHER;
            case REDUCE_SCATTER -> this == AWS_P5 ? List.of() : P5EN_REDUCE_SCATTER;
            default -> List.of();
        };
    }
}
