package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * All-reduce up and down double binary trees of nodes, with a chain inside each node. Each ring's order gives a chain,
 * whose first GPU heads it and uses its NIC.
 */
final class TreeSchedule implements Schedule {
    private record Way(Bundle bundle, Tree tree, Pipeline pipeline, Link up, Link down, long stagingOffset) {}

    private final Cluster cluster;
    private final Channels channels;
    private final boolean splits;
    private final int input;
    private final int output;
    private final int staging;
    private final int summed;
    private final List<Way> ways = new ArrayList<>();

    TreeSchedule(Call call, Choice choice, Rings rings, Channels channels, PlanBuilder plan) {
        this.cluster = call.cluster();
        this.channels = channels;
        splits = call.library().splitsTree(choice.protocol());
        Part whole = Part.of(call.bytes());
        input = plan.buffer("input", whole.bytes());
        output = plan.buffer("output", whole.bytes());
        long[] stagedByGpu = new long[cluster.gpusPerNode()];
        Slicing slicing = new Slicing(call, choice, plan::note);
        List<Bundle> bundles = Bundle.deal(choice.channels(), rings.count() * (call.spansNodes() ? 2 : 1), whole);
        for (Bundle bundle : bundles) {
            Ring ring = rings.ring(bundle.index() % rings.count());
            int[] chain =
                    IntStream.range(0, cluster.gpusPerNode()).map(ring::gpuAt).toArray();
            Tree tree = new Tree.Binary(cluster, chain, bundle.index() >= rings.count());
            Pipeline pipeline = new Pipeline(cluster, channels, bundle, tree, slicing.tree(bundle, bundles.size()));
            ways.add(new Way(bundle, tree, pipeline, pipeline.upward(), pipeline.downward(), stagedByGpu[chain[0]]));
            stagedByGpu[chain[0]] +=
                    Math.min(2, cluster.nodes() - 1) * bundle.part().bytes();
        }
        staging = call.spansNodes()
                ? plan.buffer("staging", Arrays.stream(stagedByGpu).max().orElseThrow())
                : Op.NONE;
        summed = plan.flags(ways.size(), i -> "sums of " + ways.get(i).bundle().name());
    }

    @Override
    public Symmetry symmetry() {
        return Symmetry.NONE;
    }

    @Override
    public List<Lane> lanes(int rank, int job) {
        List<Lane> lanes = new ArrayList<>();
        for (Way way : ways) {
            Pipeline pipeline = way.pipeline();
            Place result = pipeline.place(output);
            Loop up = pipeline.loop(rank);
            Loop down = pipeline.loop(rank);
            int passes = pipeline.up(up, way.up(), pipeline.place(input), result, parent -> landings(way, parent));
            if (splits && way.tree().parent(rank) == Op.NONE) {
                int flag = summed + way.bundle().index();
                up.add((turn, op) -> op.notify(rank, flag));
                pipeline.follow(down, flag);
            }
            pipeline.down(down, way.down(), result, result);
            double rate = channels.rate(way.bundle());
            if (splits) {
                lanes.add(pipeline.lane(" up", job, rate / 2 * passes, up));
                lanes.add(pipeline.lane(" down", job, rate / 2, down));
            } else {
                lanes.add(pipeline.lane("", job, rate * passes, up, down));
            }
        }
        return lanes;
    }

    /** The chain's sum lands in the output, and those of other nodes in staging. */
    private List<Place> landings(Way way, int rank) {
        List<Place> places = new ArrayList<>();
        long offset = way.stagingOffset();
        for (int child : way.tree().children(rank)) {
            if (cluster.sameNode(rank, child)) {
                places.add(way.pipeline().place(output));
            } else {
                places.add(way.pipeline().place(staging, offset));
                offset += way.bundle().part().bytes();
            }
        }
        return places;
    }
}
