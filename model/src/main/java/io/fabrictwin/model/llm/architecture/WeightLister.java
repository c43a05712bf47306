package io.fabrictwin.model.llm.architecture;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.Sharding;
import io.fabrictwin.model.llm.tensors.Split;
import io.fabrictwin.model.llm.tensors.StageRule;
import io.fabrictwin.model.llm.tensors.Weight;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Walks an architecture's modules from the root, and lists the weights that one config gives them. */
final class WeightLister {
    static final String ROOT = "root";

    private static final int MAX_DEPTH = 32;
    private static final ValueType<StageRule> STAGES =
            Types.choice(List.of(StageRule.FIRST, StageRule.LAST, StageRule.FIRST_AND_LAST), Types::word);
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

    /** Where in the model a module is used. */
    private record ModuleSite(
            String prefix,
            int layer,
            int experts,
            StageRule stage,
            Weight.ModelPart section,
            ConfigScope scope,
            int depth) {}

    private final Map<String, List<ModuleEntry>> modules;
    private final String source;
    private final Encoding encoding;
    private final Model.Builder model;
    private long uses;

    WeightLister(Map<String, List<ModuleEntry>> modules, String source, Encoding encoding) {
        this.modules = modules;
        this.source = source;
        this.encoding = encoding;
        model = new Model.Builder(source);
    }

    Model list(ConfigScope scope) {
        add(
                modules.getOrDefault(ROOT, List.of()),
                new ModuleSite("", 0, 0, StageRule.UNSTATED, Weight.ModelPart.TEXT, scope, 0));
        Model listed = model.build();
        if (listed.weights().isEmpty()) {
            throw scope.error("the architecture gives this config no tensors; check its module " + ROOT);
        }
        return listed;
    }

    private void add(List<ModuleEntry> module, ModuleSite site) {
        for (ModuleEntry entry : module) {
            if (entry.holds("if", site.scope, true)) {
                switch (entry.form()) {
                    case TENSOR, LINEAR -> addWeight(entry, site);
                    case USE -> use(entry, site);
                    case REQUIRE -> require(entry, site.scope);
                }
            }
        }
    }

    private void use(ModuleEntry entry, ModuleSite site) {
        Origin origin = entry.node().origin();
        List<ModuleEntry> module = modules.get(entry.name());
        if (module == null) {
            throw origin.error(
                    "there is no module '" + entry.name() + "'" + Spelling.hint(entry.name(), modules.keySet()));
        }
        if (site.depth >= MAX_DEPTH) {
            throw origin.error("the module " + entry.name() + " uses itself; remove that");
        }
        String as = entry.word("as", Types.TEXT).map(name -> name + ".").orElse("");
        boolean layers = as.contains(Weight.LAYER);
        boolean experts = as.contains(Weight.EXPERT);
        if ((layers || experts) != entry.formulas().containsKey("count") || (layers && experts)) {
            throw origin.error(
                    "count goes with one of {layer} and {expert}, as in {use: layer, as: 'layers.{layer}', count: layers}");
        }
        long count = entry.number("count", site.scope, 1);
        long first = entry.number("first", site.scope, 0);
        if (count < 0 || first < 0) {
            throw origin.error("count or first is below 0 for " + source + "; correct the formula");
        }
        Model.requireFewEnough(source, Math.max(first, count));
        StageRule stage = entry.word("stage", STAGES)
                .orElse(layers && site.stage == StageRule.UNSTATED ? StageRule.BY_LAYER : site.stage);
        Weight.ModelPart section =
                entry.word("section", Types.choice(Weight.ModelPart.class)).orElse(site.section);
        // Experts are alike, so one pass lists them all.
        for (long i = first; i < first + (experts ? Math.min(1, count) : count); i++) {
            Model.requireFewEnough(source, ++uses);
            ConfigScope scope = (layers ? site.scope.inLayer(i) : site.scope).with(entry.with());
            add(
                    module,
                    new ModuleSite(
                            site.prefix + as,
                            layers ? (int) i : site.layer,
                            experts ? (int) count : site.experts,
                            stage,
                            section,
                            scope,
                            site.depth + 1));
        }
    }

    private void addWeight(ModuleEntry entry, ModuleSite site) {
        ConfigScope scope = site.scope;
        boolean linear = entry.form() == ModuleEntry.Form.LINEAR;
        boolean stacked = entry.formulas().containsKey("stacked");
        String name = site.prefix + entry.name();
        List<Long> shape = entry.numbers("shape", scope);
        long experts = entry.number("stacked", scope, site.experts);
        Model.requireFewEnough(source, experts);
        try {
            if (shape.stream().anyMatch(length -> length < 1 || length > Integer.MAX_VALUE)
                    || (stacked && experts < 1)) {
                throw new IllegalArgumentException(
                        "check the fields in " + entry.node().text());
            }
            if (linear && shape.size() != 2) {
                throw new IllegalArgumentException("give a linear layer the shape [out, in]");
            }
            Split split = entry.word("split", Types.choice(Split.class)).orElse(Split.REPLICATED);
            List<Long> parts = entry.numbers("parts", scope);
            List<Long> heads = entry.numbers("head_size", scope);
            StageRule stage = entry.word("stage", STAGES).orElse(site.stage);
            Weight.WeightUse usage =
                    entry.holds("buffer", scope, false) ? Weight.WeightUse.BUFFER : Weight.WeightUse.PARAMETER;
            model.add(
                    new Weight(
                            linear && !stacked ? name + ".weight" : name,
                            shape,
                            entry.holds("transposed", scope, false),
                            (int) experts,
                            Sharding.of(split, shape, parts, heads),
                            stage,
                            site.section,
                            linear ? Weight.WeightUse.LINEAR : usage,
                            entry.holds("fp32", scope, false) ? Encoding.plain("fp32", Float.BYTES, true) : encoding),
                    site.layer);
            if (entry.holds("bias", scope, false)) {
                List<Long> out = shape.subList(0, 1);
                // A row-parallel layer adds its bias once, after the ranks' partial sums.
                Sharding sharding =
                        split == Split.ROW ? Sharding.replicated(out) : Sharding.of(split, out, parts, heads);
                String bias = name + (stacked ? "_bias" : ".bias");
                model.add(
                        new Weight(bias, out, false, (int) experts, sharding, stage, site.section, usage, encoding),
                        site.layer);
            }
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    source + ": " + name + " (" + entry.node().origin() + ") would have the shape " + shape + ": "
                            + e.getMessage(),
                    e);
        }
    }

    private static void require(ModuleEntry entry, ConfigScope scope) {
        if (!entry.holds("require", scope, true)) {
            String says = PLACEHOLDER
                    .matcher(entry.word("says", Types.TEXT).orElse("the architecture requires " + entry.name()))
                    .replaceAll(name -> String.valueOf(scope.number(name.group(1))));
            throw entry.word("field", Types.TEXT)
                    .map(field -> scope.error(field, says))
                    .orElseGet(() -> scope.error(says));
        }
    }
}
