package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.workload.weightsync.tensors.Form;
import io.fabrictwin.model.workload.weightsync.tensors.Model;
import io.fabrictwin.model.workload.weightsync.tensors.Split;
import io.fabrictwin.model.workload.weightsync.tensors.Stage;
import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One role's keys for its parallel layout, and the checks that a model can be cut that way. */
record LayoutKeys(Key<Integer> tp, Key<Integer> pp, Key<Integer> dp, Key<Integer> ep, Key<Integer> expertTp) {
    static final ValueType<Integer> WAYS = Types.integer(1, Limits.RANKS);

    static LayoutKeys of(String role, String dpName, String dpDoc) {
        String prefix = "workload." + role + ".";
        return new LayoutKeys(
                Key.of(prefix + "tp", WAYS, "1", "Tensor-parallel size."),
                Key.of(prefix + "pp", WAYS, "1", "Pipeline stages."),
                Key.of(prefix + dpName, WAYS, "1", dpDoc),
                Key.of(
                        prefix + "ep",
                        WAYS,
                        "1",
                        "Expert-parallel size. It takes no GPUs of its own, but regroups the tp × " + dpName
                                + " of a stage."),
                Key.of(
                        prefix + "expert_tp",
                        WAYS,
                        "The ways that each expert is split. By default tp ÷ ep, and 1 when tp divides ep."));
    }

    List<Key<?>> all() {
        return List.of(tp, pp, dp, ep, expertTp);
    }

    /** Not yet checked against any limit. */
    long ranks(Settings settings) {
        return (long) settings.get(tp) * settings.get(pp) * settings.get(dp);
    }

    String product(Settings settings) {
        return Stream.of(tp, pp, dp)
                .map(key -> word(key) + " " + settings.get(key))
                .collect(Collectors.joining(" × "));
    }

    Layout read(Settings settings, Model model) {
        int tensorWays = settings.get(tp);
        int expertGroups = settings.get(ep);
        Optional<Integer> statedExpertWays = settings.find(expertTp);
        int expertWays = statedExpertWays.orElse(tensorWays / Divisors.greatestCommon(tensorWays, expertGroups));
        requireSplits(settings, tp, tensorWays, model, stack -> !stack.isExpert());
        requireExperts(settings, model, expertGroups);
        long stageRanks = (long) tensorWays * settings.get(dp);
        if (stageRanks % ((long) expertGroups * expertWays) != 0) {
            throw settings.error(
                    ep,
                    "ep " + expertGroups + (expertWays > 1 ? " × expert_tp " + expertWays : "")
                            + " does not divide the " + stageRanks + " GPUs of a stage (tp " + tensorWays + " × "
                            + word(dp) + " "
                            + settings.get(dp) + "); expert parallelism regroups those GPUs, so raise " + word(dp)
                            + " or lower ep");
        }
        requireSplits(settings, statedExpertWays.isPresent() ? expertTp : tp, expertWays, model, TensorStack::isExpert);
        requireStages(settings, model);
        return new ParallelLayout(
                tensorWays, settings.get(dp), settings.get(pp), expertGroups, expertWays, model.layers());
    }

    private static void requireSplits(
            Settings settings, Key<Integer> key, int ways, Model model, Predicate<TensorStack> which) {
        // Heads come first, since they are what a user will recognise.
        List<TensorStack> stacks = model.stacks().stream()
                .filter(which)
                .sorted(Comparator.comparing(stack -> stack.form().headSize() == 0))
                .toList();
        for (TensorStack stack : stacks) {
            if (!splits(stack.form(), ways)) {
                throw settings.error(
                        key,
                        ways + " " + misfit(stack) + " of " + model.source() + "; use one of "
                                + Divisors.thatWork(
                                        other -> stacks.stream().allMatch(each -> splits(each.form(), other))));
            }
        }
    }

    private static boolean splits(Form form, int ways) {
        return switch (form.split()) {
            case REPLICATED -> true;
            case COLUMN, ROW -> units(form) % ways == 0;
            case KV_HEADS -> units(form) % ways == 0 || ways % units(form) == 0;
            case VOCABULARY -> ParallelLayout.paddedVocabulary(form) % ways == 0;
        };
    }

    private static long units(Form form) {
        return form.splitLength() / Math.max(1, form.headSize());
    }

    private static String misfit(TensorStack stack) {
        Form form = stack.form();
        if (form.split() == Split.KV_HEADS) {
            return "neither divides nor is a multiple of the " + units(form) + " KV heads";
        }
        if (form.split() == Split.VOCABULARY) {
            return "does not divide the vocabulary (" + form.rows() + ", padded to "
                    + ParallelLayout.paddedVocabulary(form) + ")";
        }
        String what = form.headSize() > 0
                ? "attention heads"
                : (form.split() == Split.ROW ? "columns" : "rows")
                        + (form.parts().size() > 1 ? " in a part of " : " in ")
                        + stack.firstName();
        return "does not divide the " + units(form) + " " + what;
    }

    private void requireExperts(Settings settings, Model model, int groups) {
        if (groups > 1 && !model.hasExperts()) {
            throw settings.error(ep, "is " + groups + ", but " + model.source() + " has no experts; remove it");
        }
        for (TensorStack stack : model.stacks()) {
            if (stack.isExpert() && stack.experts() % groups != 0) {
                throw settings.error(
                        ep,
                        groups + " does not divide the " + stack.experts() + " experts of " + model.source()
                                + "; use one of " + Divisors.thatWork(other -> stack.experts() % other == 0));
            }
        }
    }

    private void requireStages(Settings settings, Model model) {
        int stages = settings.get(pp);
        if (stages > model.layers()) {
            throw settings.error(
                    pp,
                    stages + " stages are more than the " + model.layers() + " layers of " + model.source()
                            + "; use fewer");
        }
        for (TensorStack stack : model.stacks()) {
            if (stages > 1 && stack.stage() == Stage.UNSTATED) {
                throw settings.error(
                        pp,
                        stack.firstName() + " is in no layer, so its stage is not known; add"
                                + " stage: first, last or first-and-last to its rule in workload.sharding");
            }
        }
    }

    static String word(Key<?> key) {
        return key.name().substring(key.name().lastIndexOf('.') + 1);
    }
}
