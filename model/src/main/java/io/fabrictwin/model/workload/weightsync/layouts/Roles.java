package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.llm.ModelFiles;
import io.fabrictwin.model.llm.WeightType;
import io.fabrictwin.model.llm.layout.LayoutCheck;
import io.fabrictwin.model.llm.layout.LayoutKeys;
import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Sizes;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The trainers and the inference workers of one model, on the cluster's ranks. Trainers start at rank 0.
 *
 * @param model in the type that travels, as are both roles' shards
 * @param conversion present if the roles hold different types
 */
public record Roles(Model model, Shards trainers, Shards workers, Optional<Conversion> conversion, int gpusPerDomain) {
    /** Whether workers have GPUs of their own. */
    public enum Placement {
        SEPARATED,
        COLLOCATED
    }

    /** Who turns the trainer's type into the engine's. */
    public enum Converter {
        SENDER,
        RECEIVER
    }

    /** @param held the converting role's shards in the type that it keeps, which is not the one that travels */
    public record Conversion(Converter by, Model heldModel, Shards held) {}

    /** Of shards to place, or of transfers in a plan. */
    public static final long MAX_PIECES = 20_000_000;

    private static final LayoutKeys TRAINER = LayoutKeys.ofTrainer("workload.trainer.");
    private static final LayoutKeys INFERENCE = LayoutKeys.ofEngine("workload.inference.");
    private static final Key<WeightType> TRAINER_TYPE = Key.of(
            "workload.trainer.dtype",
            WeightType.TYPE,
            "checkpoint",
            "The type of this role's weights. A quantized one covers the linear layers.");
    private static final Key<WeightType> ENGINE_TYPE = Key.of(
            "workload.inference.dtype",
            WeightType.TYPE,
            "checkpoint",
            "The type of this role's weights. A quantized one covers the linear layers.");
    private static final Key<Converter> CONVERT = Key.of(
            "policy.convert",
            Types.choice(Converter.class),
            "sender",
            "Who converts between the roles' types. It is the sender in slime, and the receiver in ROLL.");
    private static final Key<Placement> PLACEMENT = Key.of(
            "workload.placement",
            Types.choice(Placement.class),
            "separated",
            "Whether workers start on the next free node, or share the trainers' GPUs from rank 0.");

    public static final List<Key<?>> KEYS = Stream.of(
                    List.<Key<?>>of(PLACEMENT, TRAINER_TYPE, ENGINE_TYPE, CONVERT), TRAINER.all(), INFERENCE.all())
            .flatMap(List::stream)
            .toList();

    public static Roles from(Settings settings, Cluster cluster, ModelFiles files) {
        Model trained = files.as(settings.get(TRAINER_TYPE));
        Model served =
                settings.get(ENGINE_TYPE) == settings.get(TRAINER_TYPE) ? trained : files.as(settings.get(ENGINE_TYPE));
        ParallelLayout training = TRAINER.read(settings, trained, 1);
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
        Optional<Conversion> conversion = Optional.empty();
        Model sent = served;
        if (!trained.equals(served) && settings.get(CONVERT) == Converter.SENDER) {
            conversion = Optional.of(
                    new Conversion(Converter.SENDER, trained, new Shards(stacksOf.apply(trained), training, 0)));
        } else if (!trained.equals(served)) {
            conversion = Optional.of(new Conversion(
                    Converter.RECEIVER, served, new Shards(stacksOf.apply(served), inference, firstWorker)));
            sent = trained;
        }
        List<TensorStack> stacks = stacksOf.apply(sent);
        return new Roles(
                sent,
                new Shards(stacks, training, 0),
                new Shards(stacks, inference, firstWorker),
                conversion,
                cluster.gpusPerDomain());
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
                            + cluster.ranks() + "; use " + Sizes.ceilDiv(needed, perNode)
                            + " nodes, or a smaller layout");
        }
        long nextNode = Sizes.ceilDiv(trainers, perNode) * perNode;
        return (int) (!separated ? 0 : nextNode + workers <= cluster.ranks() ? nextNode : trainers);
    }

    public List<TensorStack> stacks() {
        return trainers.stacks();
    }

    public boolean convertsAt(Converter side) {
        return conversion.filter(converting -> converting.by == side).isPresent();
    }

    /** One side's shards in the type that it keeps. */
    public Shards held(Converter side) {
        return convertsAt(side) ? conversion.orElseThrow().held : side == Converter.SENDER ? trainers : workers;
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

    boolean canLoadStore(int rank, int peer) {
        return rank / gpusPerDomain == peer / gpusPerDomain;
    }

    /** The holders closest to a reader: itself, else those that it can load from, else all. */
    public List<Integer> nearest(List<Integer> holders, int reader) {
        List<Integer> itself = between(holders, reader, reader + 1);
        int node = reader - reader % gpusPerDomain;
        List<Integer> near = itself.isEmpty() ? between(holders, node, node + gpusPerDomain) : itself;
        return near.isEmpty() ? holders : near;
    }

    /** Those of an ascending list of ranks from {@code from} up to {@code to}. */
    private static List<Integer> between(List<Integer> ranks, int from, int to) {
        return ranks.subList(below(ranks, from), below(ranks, to));
    }

    private static int below(List<Integer> ranks, int rank) {
        int found = Collections.binarySearch(ranks, rank);
        return found >= 0 ? found : -found - 1;
    }
}
