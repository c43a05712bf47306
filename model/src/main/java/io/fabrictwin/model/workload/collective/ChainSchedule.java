package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.ArrayList;
import java.util.List;

/** Broadcast and reduce: slices follow one another along each ring, from the root or to it. */
final class ChainSchedule implements Schedule {
    private record Way(Bundle bundle, Pipeline pipeline, Link link) {}

    private final Channels channels;
    private final boolean broadcasts;
    private final int root;
    private final long bytes;
    private final int input;
    private final int output;
    private final List<Way> ways = new ArrayList<>();

    ChainSchedule(Call call, Choice choice, Rings rings, Channels channels, PlanBuilder plan) {
        this.channels = channels;
        broadcasts = call.operation() == Operation.BROADCAST;
        root = call.settings().get(CollectiveKeys.ROOT);
        if (root >= call.ranks()) {
            throw call.settings()
                    .error(
                            CollectiveKeys.ROOT,
                            "there is no rank " + root + "; pick one from 0 to " + (call.ranks() - 1));
        }
        bytes = Part.of(call.bytes()).bytes();
        input = plan.buffer("input", bytes);
        output = plan.buffer("output", bytes);
        Slicing slicing = new Slicing(call, choice, plan::note);
        List<Bundle> bundles = Bundle.deal(choice.channels(), rings.count(), Part.of(bytes));
        for (Bundle bundle : bundles) {
            Tree chain = new Tree.Chain(rings.ring(bundle.index()), root, broadcasts);
            Pipeline pipeline =
                    new Pipeline(call.cluster(), channels, bundle, chain, slicing.chain(bundle, bundles.size()));
            ways.add(new Way(bundle, pipeline, broadcasts ? pipeline.downward() : pipeline.upward()));
        }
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
            Loop loop = pipeline.loop(rank);
            Place result = pipeline.place(output);
            if (broadcasts) {
                pipeline.down(loop, way.link(), pipeline.place(input), result);
            } else {
                pipeline.up(loop, way.link(), pipeline.place(input), result, any -> List.of(result));
            }
            lanes.add(pipeline.lane("", job, channels.rate(way.bundle()), loop));
        }
        if (broadcasts && rank == root) {
            lanes.add(Collective.ownCopy(rank, job, input, output, bytes));
        }
        return lanes;
    }
}
