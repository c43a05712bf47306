package io.fabrictwin.model.llm.layout;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.Sharding;
import io.fabrictwin.model.llm.tensors.Split;
import io.fabrictwin.model.llm.tensors.StageRule;
import io.fabrictwin.model.llm.tensors.Weight;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whether a layout can cut a model. A refusal names the numbers, and those that would work. */
public record LayoutCheck(Settings settings, LayoutKeys keys, Model model, ParallelLayout layout) {
    private record Misfit(Weight weight, Sharding.Segment segment) {}

    void requireDivides() {
        requireSplits(keys.tp(), layout.tp(), false);
        requireExperts();
        boolean sharded = layout.fsdp() > 1;
        long gpus = (long) layout.tp() * (sharded ? layout.fsdp() : layout.dp());
        String wider = sharded ? "fsdp" : LayoutKeys.word(keys.dp());
        if (gpus % ((long) layout.ep() * layout.expertTp()) != 0) {
            throw settings.error(
                    keys.ep(),
                    "ep " + layout.ep() + (layout.expertTp() > 1 ? " × expert_tp " + layout.expertTp() : "")
                            + " does not divide the " + gpus + " GPUs of a stage (tp " + layout.tp() + " × " + wider
                            + " "
                            + gpus / layout.tp() + "); expert parallelism regroups those GPUs, so raise " + wider
                            + " or lower ep");
        }
        requireSplits(expertKey(), layout.expertTp(), true);
        model.weights().forEach((weight, layers) -> {
            if (layout.stages() > 1 && weight.stage() == StageRule.UNSTATED) {
                throw settings.error(
                        keys.pp(),
                        firstName(weight) + " is in no layer, so its stage is not known; add stage: first, last or"
                                + " first-and-last to its rule in workload.sharding, or in the architecture");
            }
        });
    }

    /** An engine's kernels need whole quantization blocks on each rank. A trainer's shard may cut them. */
    public void requireWholeBlocks() {
        // Experts come first, since they are the usual cause and have a mend of their own.
        for (Weight weight :
                weights(Comparator.comparing(weight -> !weight.isExpert())).toList()) {
            boolean row = weight.sharding().split() == Split.ROW;
            long block = weight.encoding().arrays().stream()
                    .mapToLong(array -> row ? array.inBlock() : array.outBlock())
                    .filter(length -> length != Encoding.WHOLE)
                    .max()
                    .orElse(1);
            for (int segment = 0;
                    layout.ways(weight) > 1
                            && segment < weight.sharding().segments().size();
                    segment++) {
                long length = layout.tensorParallel(weight, segment, 0).length();
                if (length % block != 0 && length < weight.length(row ? 1 : 0)) {
                    throw cutBlock(weight, row, length, block);
                }
            }
        }
    }

    private BadInputException cutBlock(Weight weight, boolean row, long length, long block) {
        String what = row
                ? "input_size_per_partition"
                : weight.isExpert() ? "the output_size of gate's and up's weight" : "output_partition_size";
        return settings.error(
                weight.isExpert() ? expertKey() : keys.tp(),
                layout.ways(weight) + " gives each rank " + length + (row ? " columns of " : " rows of ")
                        + firstName(weight) + ", which cuts its "
                        + weight.encoding().name()
                        + " blocks. The engine refuses that: " + what + " = " + length
                        + " is not divisible by weight quantization " + (row ? "block_k" : "block_n") + " = " + block
                        + "; use a smaller tp, or "
                        + (weight.isExpert()
                                ? "keep experts whole with ep: " + Math.max(layout.tp(), layout.ep())
                                : "list the tensor in " + keys.replicate().name()));
    }

    private Key<Integer> expertKey() {
        return settings.find(keys.expertTp()).isPresent() ? keys.expertTp() : keys.tp();
    }

    private Stream<Weight> weights(Comparator<Weight> order) {
        return model.weights().keySet().stream().sorted(order);
    }

    private String firstName(Weight weight) {
        return weight.name(model.weights().getOrDefault(weight, List.of(0)).get(0), 0);
    }

    private void requireSplits(Key<Integer> key, int ways, boolean experts) {
        // Heads come first, since they are what a user will recognise.
        List<Misfit> segments = weights(Comparator.comparing(
                        weight -> weight.sharding().segments().get(0).headSize() == 0))
                .filter(weight ->
                        weight.isExpert() == experts && !layout.replicated().contains(weight.pattern()))
                .flatMap(weight -> weight.sharding().segments().stream().map(segment -> new Misfit(weight, segment)))
                .toList();
        for (Misfit misfit : segments) {
            if (!splits(misfit, ways)) {
                throw settings.error(
                        key,
                        ways + " " + describe(misfit) + " of " + model.source() + "; use one of "
                                + Divisors.thatWork(other -> segments.stream().allMatch(each -> splits(each, other)))
                                + (misfit.weight.section() == Weight.ModelPart.VISION
                                        ? ", or list the vision tower in "
                                                + keys.replicate().name()
                                        : ""));
            }
        }
    }

    private boolean splits(Misfit cut, int ways) {
        long units = cut.segment.units();
        return switch (cut.weight.sharding().split()) {
            case REPLICATED -> true;
            case COLUMN, ROW -> units % ways == 0 || (cut.weight.isExpert() && layout.expertMultiple() > 1);
            case KV_HEADS -> units % ways == 0 || ways % units == 0;
            case VOCABULARY ->
                ParallelLayout.paddedVocabulary(cut.segment.range().length()) % ways == 0;
        };
    }

    private String describe(Misfit misfit) {
        Weight weight = misfit.weight;
        long units = misfit.segment.units();
        Split split = weight.sharding().split();
        boolean attention =
                weight.section() == Weight.ModelPart.TEXT && weight.pattern().contains("self_attn");
        String where = (weight.sharding().segments().size() > 1 ? " in a part of " : " in ") + firstName(weight);
        if (split == Split.KV_HEADS) {
            return "neither divides nor is a multiple of the " + units + (attention ? " KV heads" : " heads" + where);
        }
        if (split == Split.VOCABULARY) {
            return "does not divide the vocabulary (" + units + ", padded to " + ParallelLayout.paddedVocabulary(units)
                    + ")";
        }
        if (misfit.segment.headSize() > 0 && !weight.isExpert()) {
            return "does not divide the " + units + " attention heads" + (attention ? "" : where);
        }
        return "does not divide the " + units + (split == Split.ROW ? " columns" : " rows") + where;
    }

    private void requireExperts() {
        int[] counts = model.weights().keySet().stream()
                .filter(Weight::isExpert)
                .mapToInt(Weight::experts)
                .distinct()
                .toArray();
        int groups = layout.ep();
        int redundant = layout.redundantExperts();
        Key<Integer> key = redundant > 0 ? keys.redundantExperts().orElseThrow() : keys.ep();
        if (counts.length == 0 && (groups > 1 || redundant > 0)) {
            throw settings.error(
                    key, "is " + settings.get(key) + ", but " + model.source() + " has no experts; remove it");
        }
        for (int experts : counts) {
            int slots = experts + redundant;
            if (slots % groups != 0) {
                throw settings.error(
                        keys.ep(),
                        groups + " does not divide the " + experts + " experts"
                                + (redundant > 0 ? " and " + redundant + " redundant ones" : "") + " of "
                                + model.source()
                                + "; use one of " + Divisors.thatWork(other -> slots % other == 0));
            }
            if (slots / groups > experts) {
                throw settings.error(
                        key, "with ep " + groups + ", a rank would hold an expert twice; raise ep, or use fewer");
            }
        }
    }
}
