package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.weightsync.tensors.Model;
import io.fabrictwin.model.workload.weightsync.tensors.ModelFiles;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The trainers and the inference workers of one model, on the cluster's ranks. Trainers start at rank 0.
 *
 * @param engineSize how many consecutive workers share one inference engine's calls: a tensor-parallel group
 */
public record Roles(Model model, Shards trainers, Shards workers, int engineSize, int gpusPerNode) {
    /** Whether workers have GPUs of their own. */
    public enum Placement {
        SEPARATED,
        COLLOCATED
    }

    /** Of shards to place, or of transfers in a plan. */
    public static final long MAX_PIECES = 20_000_000;

    private static final LayoutKeys TRAINER =
            LayoutKeys.of("trainer", "dp", "Data-parallel replicas of the trainer; with `fsdp`, of its shards (HSDP).");
    private static final LayoutKeys INFERENCE =
            LayoutKeys.of("inference", "replicas", "Inference engines, each with a copy of the model.");
    private static final Key<Integer> FSDP = Key.of(
            "workload.trainer.fsdp",
            countOfShards(),
            "GPUs that FSDP shards every tensor over, in place of `tp`, `pp` and `ep`.");
    private static final Key<Placement> PLACEMENT = Key.of(
            "workload.placement",
            Types.choice(Placement.class),
            "separated",
            "Whether inference workers have their own GPUs, from the next free node on, or share the trainers' from rank 0.");

    public static final List<Key<?>> KEYS = Stream.of(List.<Key<?>>of(PLACEMENT, FSDP), TRAINER.all(), INFERENCE.all())
            .flatMap(List::stream)
            .toList();

    public static Roles from(Settings settings, Cluster cluster, Model model) {
        Optional<Integer> fsdp = settings.find(FSDP);
        fsdp.ifPresent(shards -> requireOnlyFsdp(settings));
        Layout training = fsdp.isPresent()
                ? new FsdpLayout(fsdp.get(), settings.get(TRAINER.dp()))
                : TRAINER.read(settings, model);
        Layout inference = INFERENCE.read(settings, model);
        long trainers = TRAINER.ranks(settings) * fsdp.orElse(1);
        long workers = INFERENCE.ranks(settings);
        boolean separated = settings.get(PLACEMENT) == Placement.SEPARATED;
        long needed = separated ? trainers + workers : Math.max(trainers, workers);
        int perNode = cluster.gpusPerNode();
        if (needed > cluster.ranks()) {
            String trainerProduct = fsdp.map(shards -> "fsdp " + shards + " × dp " + settings.get(TRAINER.dp()))
                    .orElseGet(() -> TRAINER.product(settings));
            throw settings.error(
                    Cluster.NODES,
                    trainers + " trainers (" + trainerProduct + ") and " + workers + " inference workers ("
                            + INFERENCE.product(settings) + "), " + Types.word(settings.get(PLACEMENT)) + ", need "
                            + needed + " GPUs, but "
                            + cluster.nodes() + " nodes of " + perNode + " have " + cluster.ranks() + "; use "
                            + (needed + perNode - 1) / perNode + " nodes, or a smaller layout");
        }
        if (needed * model.stacks().size() > MAX_PIECES) {
            throw settings.error(
                    ModelFiles.MODEL,
                    model.stacks().size() + " kinds of tensor on " + needed + " GPUs are past the limit of "
                            + Numbers.grouped(MAX_PIECES) + " shards; use a smaller layout");
        }

        long nextNode = (trainers + perNode - 1) / perNode * perNode;
        long firstWorker = !separated ? 0 : nextNode + workers <= cluster.ranks() ? nextNode : trainers;
        return new Roles(
                model,
                new Shards(model, training, 0),
                new Shards(model, inference, (int) firstWorker),
                settings.get(INFERENCE.tp()),
                perNode);
    }

    /** Trainers' own settings often have {@code fsdp: true}, which here would leave the number open. */
    private static ValueType<Integer> countOfShards() {
        ValueType<Integer> ways = LayoutKeys.WAYS;
        return new ValueType<>(
                ways.shape(),
                ways.description(),
                ways.choices(),
                (node, what) -> {
                    if (node.scalar(what).equalsIgnoreCase("true")) {
                        throw new IllegalArgumentException(
                                "give the number of GPUs that share each tensor, as in {fsdp: 32}; dp then counts copies of them");
                    }
                    return ways.reader().apply(node, what);
                },
                ways.writer());
    }

    private static void requireOnlyFsdp(Settings settings) {
        for (Key<Integer> key : List.of(TRAINER.tp(), TRAINER.pp(), TRAINER.ep(), TRAINER.expertTp())) {
            if (settings.find(key).orElse(1) > 1) {
                throw settings.error(
                        FSDP,
                        "cannot be combined with " + LayoutKeys.word(key) + " " + settings.get(key)
                                + "; set one of them to 1, or remove fsdp");
            }
        }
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
