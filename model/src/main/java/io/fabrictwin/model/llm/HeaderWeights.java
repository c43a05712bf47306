package io.fabrictwin.model.llm;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.Sharding;
import io.fabrictwin.model.llm.tensors.Split;
import io.fabrictwin.model.llm.tensors.StageRule;
import io.fabrictwin.model.llm.tensors.Weight;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes a model of the weights in safetensors headers, which say nothing of splits. Those come from the study's rules, or
 * else from the weight of the same shape and the most alike name in the architecture's description. Checkpoints and
 * libraries differ in how names start, so it is the ends that are compared.
 */
final class HeaderWeights {
    private static final Pattern EXPERT = Pattern.compile("(?<=(?:^|\\.)experts\\.)(0|[1-9]\\d{0,5})(?=\\.)");
    private static final Pattern LAYER = Pattern.compile("(?<=\\.)(0|[1-9]\\d{0,5})(?=\\.)");

    private final List<ShardingRule> rules;
    private final Origin rulesOrigin;
    private final Map<Weight, List<Integer>> described;
    private final Set<String> notes = new LinkedHashSet<>();

    HeaderWeights(List<ShardingRule> rules, Origin rulesOrigin, Optional<Model> described) {
        this.rules = rules;
        this.rulesOrigin = rulesOrigin;
        this.described = described.map(Model::weights).orElse(Map.of());
    }

    List<String> notes() {
        return List.copyOf(notes);
    }

    Model read(String source, Map<String, SafetensorsHeaders.StoredTensor> tensors) {
        Map<String, List<StoredWeight>> overExperts = new LinkedHashMap<>();
        for (StoredWeight stored : StoredWeight.group(tensors)) {
            String name = EXPERT.matcher(stored.name()).replaceFirst(Weight.EXPERT);
            overExperts.computeIfAbsent(name, unused -> new ArrayList<>()).add(stored);
        }
        Model.Builder model = new Model.Builder(source);
        overExperts.forEach((name, alike) -> add(model, name, alike.get(0), experts(source, name, alike)));
        return model.build();
    }

    private static int experts(String source, String name, List<StoredWeight> alike) {
        StoredWeight first = alike.get(0);
        if (!name.contains(Weight.EXPERT)) {
            return first.stacked();
        }
        for (StoredWeight other : alike) {
            Matcher expert = EXPERT.matcher(other.name());
            if (!expert.find()
                    || Integer.parseInt(expert.group()) >= alike.size()
                    || !other.shape().equals(first.shape())
                    || !other.encoding().equals(first.encoding())) {
                throw Origin.of(source)
                        .error(
                                other.name() + " does not fit the " + alike.size() + " tensors named " + name
                                        + "; give all of the model's files, with every expert of a layer in one shape and type");
            }
        }
        return alike.size();
    }

    private void add(Model.Builder model, String name, StoredWeight found, int experts) {
        Matcher number = LAYER.matcher(name);
        boolean numbered = number.find();
        int layer = numbered ? Integer.parseInt(number.group()) : 0;
        boolean int8 = found.encoding().name().equals("INT4")
                && describing(name, layer, found, experts).isEmpty()
                && describing(name, layer, found.asInt8(), experts).isPresent();
        StoredWeight stored = int8 ? found.asInt8() : found;
        Optional<Weight> known = describing(name, layer, stored, experts);
        Optional<ShardingRule> rule =
                rules.stream().filter(each -> each.matches(stored)).findFirst();
        if (known.isEmpty() && isRebuiltByTheEngine(name)) {
            notes.add("Rotary tables and the copy of a tied head are left out, since an engine does not load them.");
            return;
        }
        if (rule.isEmpty() && known.isEmpty() && !isLoneScale(stored)) {
            throw rulesOrigin.error("workload.sharding: no rule matches " + stored.name() + ", of shape "
                    + stored.shape() + "; add one such as {match: '"
                    + stored.name().replaceAll("\\.\\d+(?=\\.)", ".*")
                    + "', split: replicated}, or with column, row, kv-heads or vocabulary"
                    + (described.isEmpty() ? "; or put the config.json of a known architecture beside the files" : ""));
        }
        if (stored.encoding().fixed() && known.isEmpty()) {
            notes.add("Integer tensors in no known quantization count one parameter for each stored element.");
        }
        StageRule stage = rule.flatMap(ShardingRule::stage)
                .or(() -> known.map(Weight::stage))
                .orElse(numbered ? StageRule.BY_LAYER : StageRule.UNSTATED);
        boolean layered = numbered
                && known.map(weight -> weight.pattern().contains(Weight.LAYER)).orElse(true);
        boolean transposed =
                known.filter(weight -> isTransposed(weight, stored)).isPresent();
        List<Long> shape = known.map(Weight::shape).orElse(stored.shape());
        Sharding sharding = rule.map(each -> each.sharding(stored, shape))
                .or(() -> known.map(Weight::sharding))
                .orElseGet(() -> Sharding.replicated(shape));
        model.add(
                new Weight(
                        layered ? number.replaceFirst(Weight.LAYER) : name,
                        shape,
                        transposed,
                        experts,
                        sharding,
                        stage,
                        known.map(Weight::section).orElse(Weight.ModelPart.TEXT),
                        known.map(Weight::usage).orElseGet(() -> usage(stored, sharding.split())),
                        transposed ? stored.encoding().transposed() : stored.encoding()),
                layered ? layer : 0);
    }

    private static Weight.WeightUse usage(StoredWeight stored, Split split) {
        if (isLoneScale(stored) || stored.name().endsWith("e_score_correction_bias")) {
            return Weight.WeightUse.BUFFER;
        }
        boolean projection = stored.shape().size() == 2 && split != Split.REPLICATED && split != Split.VOCABULARY;
        return projection || stored.encoding().isQuantized() ? Weight.WeightUse.LINEAR : Weight.WeightUse.PARAMETER;
    }

    /** Such as a KV cache's. */
    private static boolean isLoneScale(StoredWeight stored) {
        return stored.name().endsWith("_scale") && stored.shape().stream().allMatch(length -> length == 1);
    }

    private boolean isRebuiltByTheEngine(String name) {
        boolean tied = described.keySet().stream().anyMatch(weight -> weight.stage() == StageRule.FIRST_AND_LAST);
        return (!described.isEmpty() && name.endsWith(".inv_freq")) || (tied && name.endsWith("lm_head.weight"));
    }

    private Optional<Weight> describing(String name, int layer, StoredWeight stored, int experts) {
        Weight best = null;
        // "weight" or "bias" alone says nothing.
        int longest = name.endsWith(".weight") || name.endsWith(".bias") ? 1 : 0;
        for (Map.Entry<Weight, List<Integer>> entry : described.entrySet()) {
            Weight weight = entry.getKey();
            if (weight.experts() == experts
                    && (weight.shape().equals(stored.shape()) || isTransposed(weight, stored))
                    && (!weight.pattern().contains(Weight.LAYER)
                            || entry.getValue().contains(layer))) {
                int common = commonEnd(name, weight.pattern().replace(Weight.LAYER, String.valueOf(layer)));
                if (common > longest) {
                    best = weight;
                    longest = common;
                }
            }
        }
        return Optional.ofNullable(best);
    }

    /** Stacked experts are stored either way round, by library version. A square one is taken as described. */
    private static boolean isTransposed(Weight weight, StoredWeight stored) {
        return weight.shape().size() == 2
                && stored.shape().equals(List.of(weight.length(1), weight.length(0)))
                && !stored.encoding().isMxfp4()
                && (weight.transposed()
                        || (weight.isStacked() && !weight.shape().equals(stored.shape())));
    }

    /** How many dotted parts two names end with in common. */
    private static int commonEnd(String one, String other) {
        String[] a = one.split("\\.", -1);
        String[] b = other.split("\\.", -1);
        int common = 0;
        while (common < Math.min(a.length, b.length) && a[a.length - 1 - common].equals(b[b.length - 1 - common])) {
            common++;
        }
        return common;
    }
}
