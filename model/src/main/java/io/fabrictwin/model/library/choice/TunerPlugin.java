package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Sizes;
import java.util.List;

/** A plugin that NCCL asks before it consults its own {@link Estimate}. */
public enum TunerPlugin {
    NONE,
    /** aws-ofi-nccl's regions for an all-reduce on whole p5 nodes, to the nearest doubling of the nodes. */
    AWS_P5;

    /** The MiB up to which it picks each of Tree with LL128, Ring with LL128 and NVLSTree; then Ring with Simple. */
    private record Regions(int mostNodes, long tree, long ring, long switched) {}

    private static final long ALL = Size.MAX / Size.MIB;
    private static final List<Regions> REGIONS = List.of(
            new Regions(2, 30, 0, ALL),
            new Regions(5, 36, 1536, 0),
            new Regions(11, 112, 2048, 0),
            new Regions(22, 288, 2048, 6144),
            new Regions(45, 288, 2048, 12_288),
            new Regions(Integer.MAX_VALUE, 384, 0, ALL));

    /** Whether the plugin has a view on the call, and the choice meets it. */
    boolean picks(CallRequest request, Choice choice) {
        if (this == NONE
                || request.operation() != CollectiveOp.ALL_REDUCE
                || !request.spansNodes()
                || request.shape().gpusPerNode() != 8) {
            return false;
        }
        Regions regions = REGIONS.stream()
                .filter(each -> request.shape().nodes() <= each.mostNodes())
                .findFirst()
                .orElseThrow();
        long mebibytes = Sizes.ceilDiv(request.bytes(), Size.MIB);
        Algorithm algorithm = mebibytes <= regions.tree()
                ? Algorithm.TREE
                : mebibytes > regions.ring() && mebibytes <= regions.switched() ? Algorithm.NVLS_TREE : Algorithm.RING;
        Protocol protocol = mebibytes <= Math.max(regions.tree(), regions.ring()) ? Protocol.LL128 : Protocol.SIMPLE;
        return choice.algorithm() == algorithm && choice.protocol() == protocol;
    }
}
