package io.fabrictwin.model.llm;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.llm.architecture.JsonFields;
import io.fabrictwin.model.llm.architecture.ModelArchitecture;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.Weight;
import io.fabrictwin.model.ops.Dtype;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The model that a study names, read from its config or from its safetensors headers. */
public final class ModelFiles {
    public static final Key<String> MODEL = Key.of(
            "workload.model", Types.PATH, "A Hugging Face `config.json`, safetensors file or index, or their folder.");
    public static final Key<String> ARCHITECTURE = Key.of(
            "workload.architecture",
            Types.PATH,
            "A YAML description of the tensors, or a built-in `model_type`. By default the config's.");
    public static final Key<Dtype> DTYPE = Key.of(
            "workload.dtype",
            WeightType.orTorchName(Types.choice(Dtype.class), dtype -> dtype),
            "One type for every floating-point tensor, with no scales. By default the files decide.");
    public static final Key<Node> SHARDING = Key.of(
            "workload.sharding",
            Types.tree(ValueType.Shape.LIST, "list of rules"),
            "How tensors read from safetensors headers are split.");
    public static final Key<Boolean> MTP =
            Key.of("workload.mtp", Types.FLAG, "false", "Whether to include the multi-token prediction layers.");

    /** Those that {@link #dimensions} reads. */
    public static final List<Key<?>> CONFIG_KEYS = List.of(MODEL, ARCHITECTURE);

    public static final List<Key<?>> KEYS = List.of(MODEL, ARCHITECTURE, DTYPE, SHARDING, MTP);

    private static final String CONFIG = "config.json";

    private final Model weights;
    private final Supplier<Model> stored;
    private final List<String> notes;

    private ModelFiles(Model weights, Supplier<Model> stored, List<String> notes) {
        this.weights = weights;
        this.stored = stored;
        this.notes = notes;
    }

    public static ModelFiles read(Settings settings) {
        Path path = existing(settings);
        Path configFile = configFile(path);
        Optional<Dtype> dtype = settings.find(DTYPE);
        Optional<Node> rules = settings.find(SHARDING);
        boolean fromHeaders = rules.isPresent()
                || SafetensorsHeaders.isNamedBy(path)
                || (!Files.exists(configFile) && SafetensorsHeaders.areIn(path));
        List<String> notes = new ArrayList<>();
        Model weights;
        Function<Model, Model> quantized = Function.identity();
        if (fromHeaders) {
            weights = fromHeaders(settings, path, rules, notes);
        } else {
            JsonFields config = JsonFields.read(configFile);
            ModelArchitecture architecture = architecture(settings, config);
            weights = architecture.weights(config, Encoding.plain(dtype.orElseGet(() -> statedType(config))));
            quantized = model -> quantize(model, config, configFile);
            if (config.has("text_config") && !weights.has(Weight.ModelPart.VISION)) {
                notes.add("The config has no vision_config, so only the language model is counted.");
            }
        }
        if (!settings.get(MTP) && weights.has(Weight.ModelPart.MTP)) {
            notes.add("Multi-token prediction is left out; " + MTP.name() + ": true adds it.");
            weights = weights.without(Weight.ModelPart.MTP);
        } else if (settings.get(MTP) && !weights.has(Weight.ModelPart.MTP)) {
            notes.add("The model has no multi-token prediction layers, so " + MTP.name() + " adds nothing.");
        }
        Model chosen = weights;
        Function<Model, Model> checkpoint =
                dtype.isPresent() ? model -> model.encoded((weight, layer) -> Encoding.plain(dtype.get())) : quantized;
        return new ModelFiles(chosen, () -> checkpoint.apply(chosen), List.copyOf(notes));
    }

    /** What a step or an MoE layer needs to know of the model. It always comes from the config. */
    public static ModelDimensions dimensions(Settings settings) {
        Path configFile = configFile(existing(settings));
        JsonFields config = JsonFields.read(configFile);
        return new ModelDimensions(architecture(settings, config), config, configFile);
    }

    public Model as(WeightType type) {
        return type.apply(weights, stored);
    }

    /** What the reader left out or took as read, a sentence each. */
    public List<String> notes() {
        return notes;
    }

    static Model quantize(Model model, JsonFields config, Path configFile) {
        return Quantization.of(config, configFile)
                .map(scheme -> model.encoded(
                        (weight, layer) -> scheme.encoding(weight, layer).orElse(weight.encoding())))
                .orElse(model);
    }

    private static Model fromHeaders(Settings settings, Path path, Optional<Node> rules, List<String> notes) {
        Optional<Model> described = Optional.of(configFile(path))
                .filter(Files::exists)
                .map(JsonFields::read)
                .flatMap(config -> chosenArchitecture(settings)
                        .or(() -> config.has("model_type") ? ModelArchitecture.of(config) : Optional.empty())
                        .map(architecture -> architecture.weights(config, Encoding.plain(Dtype.BF16))));
        Path files = SafetensorsHeaders.isNamedBy(path) || Files.isDirectory(path) ? path : path.resolveSibling(".");
        HeaderWeights reader = new HeaderWeights(
                rules.map(list -> list.items(SHARDING.name())).orElse(List.of()).stream()
                        .map(ShardingRule::of)
                        .toList(),
                settings.originOf(rules.isPresent() ? SHARDING : MODEL),
                described);
        Model model = reader.read(files.toString(), SafetensorsHeaders.read(files));
        notes.addAll(reader.notes());
        return model;
    }

    private static Path existing(Settings settings) {
        Path path = settings.path(MODEL);
        if (!Files.exists(path)) {
            throw settings.error(
                    MODEL, path + ": no such file; give the path of a downloaded config.json, relative to the study");
        }
        return path;
    }

    private static Path configFile(Path path) {
        if (Files.isDirectory(path)) {
            return path.resolve(CONFIG);
        }
        return SafetensorsHeaders.isNamedBy(path) ? path.resolveSibling(CONFIG) : path;
    }

    private static ModelArchitecture architecture(Settings settings, JsonFields config) {
        return chosenArchitecture(settings)
                .or(() -> ModelArchitecture.of(config))
                .orElseThrow(() -> ModelArchitecture.unknown(config));
    }

    private static Optional<ModelArchitecture> chosenArchitecture(Settings settings) {
        return settings.find(ARCHITECTURE).map(name -> ModelArchitecture.named(name)
                .orElseGet(() -> ModelArchitecture.read(settings.path(ARCHITECTURE))));
    }

    private static Dtype statedType(JsonFields config) {
        String mend = "set workload.dtype to bf16, fp16, fp32 or fp8";
        for (String field : List.of("dtype", "torch_dtype")) {
            JsonFields owner = config.textOwner(field);
            if (owner.has(field)) {
                return owner.text(field)
                        .flatMap(WeightType::dtypeNamed)
                        .orElseThrow(() -> owner.error(field, "that is no known type; " + mend));
            }
        }
        // Quantized configs, such as gpt-oss's, often name none. What they leave unquantized has 16 bits.
        if (config.textOwner("quantization_config").has("quantization_config")) {
            return Dtype.BF16;
        }
        throw Origin.of(config.source()).error("torch_dtype (or dtype) is missing; " + mend);
    }
}
