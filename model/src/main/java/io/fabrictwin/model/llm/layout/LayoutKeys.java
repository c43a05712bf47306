package io.fabrictwin.model.llm.layout;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.Weight;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** The keys of one parallel layout, such as those under {@code workload.trainer}, and how they are read. */
public record LayoutKeys(
        Key<Integer> tp,
        Key<Integer> pp,
        Key<Integer> dp,
        Key<Integer> ep,
        Key<Integer> expertTp,
        Key<List<Integer>> stageLayers,
        Key<List<String>> replicate,
        Optional<TrainingKeys> training,
        Optional<Key<Integer>> redundantExperts) {
    public static final ValueType<Integer> WAYS = Types.integer(1, Limits.RANKS);

    /** What only a trainer has. */
    public record TrainingKeys(Key<Integer> fsdp, Key<Integer> vpp) {}

    /** {@code prefix} ends with a dot. */
    public static LayoutKeys ofTrainer(String prefix) {
        return of(
                prefix,
                "dp",
                "Data-parallel replicas; with `fsdp`, of its shards (HSDP).",
                Optional.of(new TrainingKeys(
                        Key.of(
                                prefix + "fsdp",
                                countOfShards(),
                                "GPUs that FSDP shards each tensor over, after `tp` and `ep`."),
                        Key.of(
                                prefix + "vpp",
                                WAYS,
                                "Chunks on each stage of an interleaved pipeline; by default 1."))),
                Optional.empty());
    }

    public static LayoutKeys ofEngine(String prefix) {
        return of(
                prefix,
                "replicas",
                "Inference engines, each with a copy of the model.",
                Optional.empty(),
                Optional.of(Key.of(
                        prefix + "redundant_experts",
                        Types.integer(0, Limits.RANKS),
                        "0",
                        "Slots in each layer for second copies of experts 0, 1 and so on.")));
    }

    private static LayoutKeys of(
            String prefix,
            String dpName,
            String dpDoc,
            Optional<TrainingKeys> training,
            Optional<Key<Integer>> redundantExperts) {
        return new LayoutKeys(
                Key.of(prefix + "tp", WAYS, "1", "Tensor-parallel size."),
                Key.of(prefix + "pp", WAYS, "1", "Pipeline stages."),
                Key.of(prefix + dpName, WAYS, "1", dpDoc),
                Key.of(prefix + "ep", WAYS, "1", "Expert-parallel size. It regroups a stage's GPUs, and adds none."),
                Key.of(
                        prefix + "expert_tp",
                        WAYS,
                        "The ways that each expert is split. By default tp ÷ ep, and 1 when tp divides ep."),
                Key.of(
                        prefix + "stage_layers",
                        Types.listOf(Types.integer(0, Limits.RANKS)),
                        "The layers of each stage, or with `vpp` of each chunk, in the model's order."),
                Key.of(
                        prefix + "replicate",
                        Types.listOf(Types.TEXT),
                        "Tensors that TP leaves whole, such as `'*.shared_experts.*'`."),
                training,
                redundantExperts);
    }

    public List<Key<?>> all() {
        List<Key<?>> all = new ArrayList<>(List.of(tp, pp, dp, ep, expertTp, stageLayers, replicate));
        training.ifPresent(keys -> all.addAll(List.of(keys.fsdp, keys.vpp)));
        redundantExperts.ifPresent(all::add);
        return all;
    }

    /** Not yet checked against any limit. */
    public long ranks(Settings settings) {
        return (long) Math.min(
                Long.MAX_VALUE / 2.0, (double) settings.get(tp) * settings.get(pp) * settings.get(dp) * fsdp(settings));
    }

    public String product(Settings settings) {
        return (fsdp(settings) > 1 ? "fsdp " + fsdp(settings) + " × " : "")
                + Stream.of(tp, pp, dp)
                        .map(key -> word(key) + " " + settings.get(key))
                        .collect(Collectors.joining(" × "));
    }

    /**
     * Refuses a layout that does not divide the model.
     *
     * @param model in the type that this role holds
     * @param copies of each rank's weights beyond those of {@code dp}, as context parallelism makes
     */
    public ParallelLayout read(Settings settings, Model model, int copies) {
        int tensorWays = settings.get(tp);
        int groups = settings.get(ep);
        boolean mxfp4 = model.weights().keySet().stream()
                .anyMatch(weight -> weight.encoding().isMxfp4());
        ParallelLayout layout = new ParallelLayout(
                tensorWays,
                fsdp(settings),
                (int) Math.min(Integer.MAX_VALUE, (long) settings.get(dp) * copies),
                pipeline(settings, model),
                groups,
                settings.find(expertTp).orElse(tensorWays / Divisors.greatestCommon(tensorWays, groups)),
                redundantExperts.map(settings::get).orElse(0),
                mxfp4 ? Encoding.MXFP4_GROUP : 1,
                replicated(settings, model));
        new LayoutCheck(settings, this, model, layout).requireDivides();
        return layout;
    }

    private int fsdp(Settings settings) {
        return training.flatMap(keys -> settings.find(keys.fsdp)).orElse(1);
    }

    private StageSplit pipeline(Settings settings, Model model) {
        int stages = settings.get(pp);
        int layers = model.layers();
        Optional<Integer> vpp = training.flatMap(keys -> settings.find(keys.vpp));
        Optional<List<Integer>> stated = settings.find(stageLayers);
        long chunks = (long) stages * vpp.orElse(1);
        if (stated.isEmpty()) {
            if (chunks > layers) {
                throw settings.error(
                        pp,
                        stages + " stages"
                                + vpp.map(each -> " of " + each + " chunks").orElse("") + " are more than the " + layers
                                + " layers of " + model.source() + "; use fewer");
            }
            return StageSplit.even(stages, vpp.orElse(1), layers);
        }
        List<Integer> counts = stated.get();
        boolean impliesVpp = training.isPresent() && vpp.isEmpty() && stages > 1 && counts.size() % stages == 0;
        if (counts.size() != chunks && !impliesVpp) {
            throw settings.error(
                    stageLayers,
                    "has " + counts.size() + " entries for pp " + stages
                            + vpp.map(each -> " × vpp " + each).orElse("") + "; give one for each, or change pp");
        }
        long total = counts.stream().mapToLong(Integer::longValue).sum();
        if (total != layers) {
            throw settings.error(
                    stageLayers,
                    "adds up to " + total + ", but " + model.source() + " has " + layers
                            + " layers; count neither the embedding, the head nor MTP");
        }
        return StageSplit.of(stages, counts);
    }

    private Set<String> replicated(Settings settings, Model model) {
        Set<String> patterns = new HashSet<>();
        for (String match : settings.find(replicate).orElse(List.of())) {
            List<String> found = model.weights().keySet().stream()
                    .map(Weight::pattern)
                    .filter(pattern -> FilenameUtils.wildcardMatch(pattern, match))
                    .toList();
            if (found.isEmpty()) {
                throw settings.error(
                        replicate,
                        "'" + match + "' matches no tensor of " + model.source()
                                + "; give a whole name, with * for the layer's number and for any other text");
            }
            patterns.addAll(found);
        }
        return patterns;
    }

    /** Trainers' own settings often have {@code fsdp: true}, which here would leave the number open. */
    private static ValueType<Integer> countOfShards() {
        return new ValueType<>(
                WAYS.shape(),
                WAYS.description(),
                WAYS.choices(),
                (node, what) -> {
                    if (node.scalar(what).equalsIgnoreCase("true")) {
                        throw new IllegalArgumentException(
                                "give the number of GPUs that share each tensor, as in {fsdp: 32}; dp then counts copies of them");
                    }
                    return WAYS.reader().apply(node, what);
                },
                WAYS.writer());
    }

    static String word(Key<?> key) {
        return key.name().substring(key.name().lastIndexOf('.') + 1);
    }
}
