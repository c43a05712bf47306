package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.ArrayList;
import java.util.List;

/**
 * NVLS and NVLSTree. Each GPU of a node heads one block: the switch sums that block of every input for it, and
 * multicasts the result. Between the two, the heads of a block sum it over the nodes by double binary trees.
 */
final class SwitchSchedule implements Schedule {
    /** The trees of one head's share of the channels. */
    private record Rail(Tree tree, Pipeline pipeline, Link up, Link down) {}

    /** Half of each block, or all of it in one node. Its flags count slices summed in the node, and in the job. */
    private record Half(Bundle bundle, List<Rail> rails, int inNode, int inJob) {}

    private final Cluster cluster;
    private final Operation operation;
    private final int gpus;
    private final long block;
    private final Cut cut;
    private final long syncCost;
    /** Bytes a second of one head's block, which every GPU's link carries once for each head. */
    private final double switchRate;

    private final int input;
    private final int output;
    private final int staging;
    private final int arrived;
    private final int finished;
    private final List<Half> halves = new ArrayList<>();

    SwitchSchedule(Call call, Choice choice, Channels channels, PlanBuilder plan) {
        this.cluster = call.cluster();
        this.operation = call.operation();
        gpus = cluster.gpusPerNode();
        boolean both = operation == Operation.ALL_REDUCE;
        block = both ? Part.of(Part.ceilDiv(call.bytes(), gpus)).bytes() : Operation.share(call.bytes(), gpus);
        Slicing slicing = new Slicing(call, choice, plan::note);
        cut = slicing.switched(block);
        syncCost = call.settings().get(CollectiveKeys.NVLS_SYNC);
        input = plan.buffer("input", operation == Operation.ALL_GATHER ? block : block * gpus);
        output = plan.buffer("output", operation == Operation.REDUCE_SCATTER ? block : block * gpus);
        staging = both ? plan.buffer("staging", block * Math.min(3, cluster.nodes())) : Op.NONE;
        arrived = plan.flag("GPUs arrived");
        finished = plan.flag("GPUs finished");
        List<Bundle> bundles = Bundle.deal(choice.channels(), call.spansNodes() ? 2 : 1, Part.of(block));
        // An all-reduce puts one more block on a GPU's link each way, for the operation that runs the other way.
        double link = cluster.interconnect().rate() * call.settings().get(CollectiveKeys.NVLS_EFFICIENCY);
        // Each step of a channel takes a chunk of every head's block.
        double rate = call.settings().get(call.spansNodes() ? CollectiveKeys.NVLS_TREE_RATE : CollectiveKeys.NVLS_RATE);
        double secondsPerByte =
                gpus / rate + Time.toMicros((double) channels.stepCost()) / 1e6 / slicing.switchChunk(block);
        switchRate = Math.min(link / (both ? gpus + 1 : gpus), choice.channels() / secondsPerByte);
        for (Bundle bundle : bundles) {
            List<Rail> rails = new ArrayList<>();
            for (int gpu = 0; gpu < gpus && call.spansNodes(); gpu++) {
                Tree tree = new Tree.Binary(cluster, new int[] {gpu}, bundle.index() == 1);
                Pipeline pipeline = new Pipeline(cluster, channels, bundle, tree, cut);
                rails.add(new Rail(tree, pipeline, pipeline.upward(), pipeline.downward()));
            }
            int inNode = plan.flag("node's sums of " + bundle.name());
            halves.add(
                    new Half(bundle, rails, inNode, rails.isEmpty() ? inNode : plan.flag("sums of " + bundle.name())));
        }
    }

    @Override
    public Symmetry symmetry() {
        return Symmetry.NONE;
    }

    @Override
    public List<Lane> lanes(int rank, int job) {
        int first = rank - cluster.gpuOf(rank);
        Script sync = new Loop(rank, Slices.NONE).overhead(syncCost).times(1);
        Script ready = Script.of(op -> op.await(arrived, gpus));
        Script done = Script.of(op -> op.notify(first, finished).legs(gpus));
        List<Lane> lanes = new ArrayList<>();
        lanes.add(Lane.of(
                "barriers",
                job,
                Script.sequence(
                        sync,
                        Script.of(op -> op.notify(first, arrived).legs(gpus)),
                        Script.of(op -> op.await(finished, (long) gpus * halves.size())),
                        sync)));
        for (Half half : halves) {
            List<Script> stages =
                    switch (operation) {
                        case REDUCE_SCATTER -> List.of(Script.sequence(ready, summing(rank, half, output), done));
                        case ALL_GATHER -> List.of(Script.sequence(ready, multicasting(rank, half, input), done));
                        default ->
                            List.of(
                                    Script.sequence(ready, summing(rank, half, staging)),
                                    Script.sequence(multicasting(rank, half, staging), done));
                    };
            double rate = switchRate * half.bundle().part().bytes() / block;
            for (int i = 0; i < stages.size(); i++) {
                String name = half.bundle().name() + (i == 0 ? "" : " multicast");
                lanes.add(Lane.of(name, job, stages.get(i)).limitedTo(rate));
            }
            if (!half.rails().isEmpty()) {
                addTree(lanes, rank, job, half);
            }
        }
        return lanes;
    }

    private Script summing(int rank, Half half, int buffer) {
        int gpu = cluster.gpuOf(rank);
        Slices slices = Slices.of(half.bundle().part(), cut);
        Loop loop = new Loop(rank, slices);
        Place into = Place.of(buffer, slices);
        loop.add((turn, op) -> op.reduce(Dtype.FP32)
                .inSwitch(true)
                .legs(gpus)
                .into(rank, buffer, into.at(turn), loop.bytes(turn))
                .from(rank - gpu, input, gpu * block + into.at(turn), loop.bytes(turn))
                .source()
                .perLeg(1, 0));
        return loop.add((turn, op) -> op.notify(rank, half.inNode())).times(cut.turns());
    }

    private Script multicasting(int rank, Half half, int buffer) {
        int gpu = cluster.gpuOf(rank);
        Slices slices = Slices.of(half.bundle().part(), cut);
        Loop loop = new Loop(rank, slices);
        Place from = Place.of(buffer, slices);
        if (buffer == staging) {
            loop.await(half.inJob(), 1, cut::turnsNeeded);
        }
        loop.add((turn, op) -> op.copy()
                .inSwitch(true)
                .legs(gpus)
                .from(rank, cut.standsIn(turn) ? input : buffer, from.at(turn), loop.bytes(turn))
                .into(rank - gpu, output, gpu * block + from.at(turn), loop.bytes(turn))
                .target()
                .perLeg(1, 0));
        return loop.times(cut.turns());
    }

    /** Staging holds the head's sum, and after it a block for each child. */
    private void addTree(List<Lane> lanes, int rank, int job, Half half) {
        Rail rail = half.rails().get(cluster.gpuOf(rank));
        Pipeline pipeline = rail.pipeline();
        Place sum = pipeline.place(staging);
        long offset = half.bundle().part().offset();
        List<Place> landings =
                List.of(pipeline.place(staging, block + offset), pipeline.place(staging, 2 * block + offset));
        Loop up = pipeline.follow(pipeline.loop(rank), half.inNode());
        pipeline.up(up, rail.up(), sum, sum, any -> landings);
        boolean root = rail.tree().parent(rank) == Op.NONE;
        Loop down = root ? up : pipeline.loop(rank);
        pipeline.down(down, rail.down(), sum, sum);
        down.add((turn, op) -> op.notify(rank, half.inJob()));
        lanes.add(pipeline.lane(" up", job, Rate.UNLIMITED, up));
        if (!root) {
            lanes.add(pipeline.lane(" down", job, Rate.UNLIMITED, down));
        }
    }
}
