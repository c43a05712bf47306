package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.llm.ModelFiles;
import io.fabrictwin.model.llm.WeightType;
import io.fabrictwin.model.llm.layout.Divisors;
import io.fabrictwin.model.llm.layout.LayoutCheck;
import io.fabrictwin.model.llm.layout.LayoutKeys;
import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.units.Numbers;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The trainers and the inference workers of one model, on the cluster's ranks. Trainers start at rank 0.
 */
public record Roles(Model model, Shards trainers, Shards workers, int gpusPerNode) {
    /** Whether workers have GPUs of their own. */
    public enum Placement {
        SEPARATED,
        COLLOCATED
    }

    /** Of shards to place, or of transfers in a plan. */
    public static final long MAX_PIECES = 20_000_000;

    private static final LayoutKeys TRAINER = LayoutKeys.ofTrainer("workload.trainer.");
    private static final LayoutKeys INFERENCE = LayoutKeys.ofEngine("workload.inference.");

    private static final Key<Placement> PLACEMENT = Key.of(
            "workload.placement",
            Types.choice(Placement.class),
            "separated",
            "Whether inference workers have their own GPUs, from the next free node on, or share the trainers' from rank 0.");

    public static final List<Key<?>> KEYS = Stream.of(List.<Key<?>>of(PLACEMENT), TRAINER.all(), INFERENCE.all())
            .flatMap(List::stream)
            .toList();

    public static Roles from(Settings settings, Cluster cluster, ModelFiles files) {
        Model served = files.as(WeightType.CHECKPOINT);
        ParallelLayout training = TRAINER.read(settings, served, 1);
        ParallelLayout inference = INFERENCE.read(settings, served, 1);
        new LayoutCheck(settings, INFERENCE, served, inference).requireWholeBlocks();
        int firstWorker = firstWorker(settings, cluster);
        Function<Model, List<TensorStack>> stacksOf = model -> {
            List<TensorStack> stacks = model.stacks(training.pipeline().passStarts(), inference::expertCuts);
            long gpus = (long) training.ranks() + inference.ranks();
            if (gpus * stacks.size() > MAX_PIECES) {
                throw settings.error(
                        ModelFiles.MODEL,
                        stacks.size() + " kinds of tensor on " + gpus + " GPUs are past the limit of "
                                + Numbers.grouped(MAX_PIECES) + " shards; use a smaller layout");
            }
            return stacks;
        };
        List<TensorStack> stacks = stacksOf.apply(served);
        return new Roles(
                served,
                new Shards(stacks, training, 0),
                new Shards(stacks, inference, firstWorker),
                cluster.gpusPerNode());
    }

    private static int firstWorker(Settings settings, Cluster cluster) {
        long trainers = TRAINER.ranks(settings);
        long workers = INFERENCE.ranks(settings);
        boolean separated = settings.get(PLACEMENT) == Placement.SEPARATED;
        long needed = separated ? trainers + workers : Math.max(trainers, workers);
        int perNode = cluster.gpusPerNode();
        if (needed < 0 || needed > cluster.ranks()) {
            throw settings.error(
                    Cluster.NODES,
                    trainers + " trainers (" + TRAINER.product(settings) + ") and " + workers + " inference workers ("
                            + INFERENCE.product(settings) + "), " + Types.word(settings.get(PLACEMENT)) + ", need "
                            + needed + " GPUs, but " + cluster.nodes() + " nodes of " + perNode + " have "
                            + cluster.ranks() + "; use " + IndexRange.ceilDiv(needed, perNode)
                            + " nodes, or a smaller layout");
        }
        long nextNode = IndexRange.ceilDiv(trainers, perNode) * perNode;
        return (int) (!separated ? 0 : nextNode + workers <= cluster.ranks() ? nextNode : trainers);
    }

    public List<TensorStack> stacks() {
        return trainers.stacks();
    }

    /** How many consecutive workers share one inference engine's calls: a tensor-parallel group. */
    public int engineSize() {
        return workers.layout().tp();
    }

    public boolean collocated() {
        return workers.first() == 0;
    }

    public int gpus() {
        return collocated() ? Math.max(trainers.count(), workers.count()) : trainers.count() + workers.count();
    }

    /** How many consecutive trainers of one node work together on a gather. */
    public int teamSize() {
        return Divisors.greatestCommon(gpusPerNode, trainers.layout().gatherWidth());
    }

    boolean sameNode(int rank, int peer) {
        return rank / gpusPerNode == peer / gpusPerNode;
    }

    /** The holders closest to a reader: itself, else those in its node, else all. */
    public List<Integer> nearest(List<Integer> holders, int reader) {
        List<Integer> itself = between(holders, reader, reader + 1);
        int node = reader - reader % gpusPerNode;
        List<Integer> near = itself.isEmpty() ? between(holders, node, node + gpusPerNode) : itself;
        return near.isEmpty() ? holders : near;
    }

    /** Those of an ascending list of ranks from {@code from} up to {@code to}. */
    public static List<Integer> between(List<Integer> ranks, int from, int to) {
        return ranks.subList(below(ranks, from), below(ranks, to));
    }

    private static int below(List<Integer> ranks, int rank) {
        int found = Collections.binarySearch(ranks, rank);
        return found >= 0 ? found : -found - 1;
    }
}
