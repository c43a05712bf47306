package io.fabrictwin.model.llm.architecture;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.YamlReader;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.llm.tensors.Model;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A family of models, described in YAML: modules that list tensors, whose shapes are formulas over a config's fields.
 * docs/models.md gives the format. Each built-in description is a resource named after its {@code model_type}.
 */
public final class ModelArchitecture {
    private static final String FOLDER = "/io/fabrictwin/model/architectures/";
    private static final int MAX_ANCESTORS = 8;
    private static final Map<String, ModelArchitecture> BUILT_IN = new ConcurrentHashMap<>();

    /** Each known {@code model_type}, with the classes of it whose tensors the description lists. */
    private static final Map<String, List<String>> CLASSES = readIndex();

    /** What one file defines. */
    private record Definitions(Map<String, Formula> lets, Map<String, List<ModuleEntry>> modules) {}

    /** Its ancestors' and then its own. One that two parents share comes once, so it overrides neither. */
    private final Set<Definitions> lineage = new LinkedHashSet<>();

    private final Map<String, Formula> lets = new HashMap<>();
    private final Map<String, List<ModuleEntry>> modules = new HashMap<>();

    private ModelArchitecture(Node root, Function<Node, ModelArchitecture> parents) {
        requireKnown(root.entries("an architecture"), List.of("extends", "let", "modules"));
        root.child("extends").stream()
                .flatMap(node -> node instanceof Node.Sequence list ? list.values().stream() : Stream.of(node))
                .map(parents)
                .forEach(parent -> lineage.addAll(parent.lineage));
        Definitions own = new Definitions(formulas(root, "let"), new HashMap<>());
        for (Node.Entry module : entries(root, "modules")) {
            own.modules.put(
                    module.key(),
                    module.value().items(module.key()).stream()
                            .map(ModuleEntry::of)
                            .toList());
        }
        lineage.add(own);
        for (Definitions file : lineage) {
            lets.putAll(file.lets);
            modules.putAll(file.modules);
        }
    }

    /** A user's own description. It may extend built-in ones, and files beside it. */
    public static ModelArchitecture read(Path file) {
        ModelArchitecture architecture = read(file, 0);
        if (!architecture.modules.containsKey(WeightLister.ROOT)) {
            throw Origin.of(file.toString())
                    .error("there is no module named " + WeightLister.ROOT + "; add one, or add extends: llama");
        }
        return architecture;
    }

    private static ModelArchitecture read(Path file, int depth) {
        return new ModelArchitecture(YamlReader.file(file), parent -> {
            String name = parent.scalar("extends");
            if (depth >= MAX_ANCESTORS) {
                throw parent.origin()
                        .error("extends goes round in a circle, or past " + MAX_ANCESTORS + " files; remove one");
            }
            if (name.matches("(?i)[^\\x00]*\\.ya?ml")) {
                return read(file.resolveSibling(name), depth + 1);
            }
            return named(name).orElseThrow(() -> parent.origin()
                    .error("extends: '" + name + "' is neither a .yaml file nor one of "
                            + String.join(", ", CLASSES.keySet()) + Spelling.hint(name, CLASSES.keySet())));
        });
    }

    /** The built-in description of a {@code model_type}. */
    public static Optional<ModelArchitecture> named(String type) {
        return CLASSES.keySet().stream()
                .filter(type::equalsIgnoreCase)
                .findFirst()
                .map(ModelArchitecture::builtIn);
    }

    /** Another class of a known family, such as a reward model, has other tensors and so is not known. */
    public static Optional<ModelArchitecture> of(JsonFields config) {
        List<String> classes = config.texts("architectures");
        Optional<String> type = config.text("model_type");
        if (classes.isEmpty() && type.isEmpty()) {
            throw Origin.of(config.source()).error("model_type is missing; add it, or use the model's own config.json");
        }
        return CLASSES.entrySet().stream()
                .filter(known -> type.map(known.getKey()::equalsIgnoreCase).orElse(true))
                .filter(known -> classes.isEmpty()
                        || known.getValue().stream()
                                .anyMatch(name -> classes.stream().anyMatch(name::equalsIgnoreCase)))
                .findFirst()
                .map(known -> builtIn(known.getKey()));
    }

    public static BadInputException unknown(JsonFields config) {
        String named = Stream.concat(config.text("model_type").stream(), config.texts("architectures").stream())
                .collect(Collectors.joining(", "));
        return Origin.of(config.source())
                .error("the tensors of this architecture (" + named + ") do not follow from its config; those of "
                        + String.join(", ", CLASSES.keySet())
                        + " do. Describe it in a file named by workload.architecture (docs/models.md), or point"
                        + " workload.model at its safetensors files and give their splits in workload.sharding");
    }

    /** The weights that this config implies, MTP's included, all in one encoding but for the fixed ones. */
    public Model weights(JsonFields config, Encoding encoding) {
        return new WeightLister(modules, config.source(), encoding).list(new ConfigScope(config, lets));
    }

    /** A name of {@code let}, or a field of the config, as it is in one layer. */
    public long number(String name, JsonFields config, int layer) {
        return new ConfigScope(config, lets).inLayer(layer).number(name);
    }

    static Map<String, Formula> formulas(Node parent, String field) {
        return entries(parent, field).stream()
                .collect(Collectors.toMap(Node.Entry::key, entry -> Formula.of(entry.value())));
    }

    static void requireKnown(List<Node.Entry> entries, List<String> fields) {
        for (Node.Entry entry : entries) {
            if (fields.stream().noneMatch(entry.key()::equalsIgnoreCase)) {
                throw entry.origin()
                        .error("'" + entry.key() + "' is not one of " + String.join(", ", fields)
                                + Spelling.hint(entry.key(), fields));
            }
        }
    }

    private static List<Node.Entry> entries(Node parent, String field) {
        return parent.child(field).map(node -> node.entries(field)).orElse(List.of());
    }

    private static ModelArchitecture builtIn(String name) {
        // Not computeIfAbsent, since reading one reads its parents.
        ModelArchitecture known = BUILT_IN.get(name);
        if (known == null) {
            known = new ModelArchitecture(resource(name), parent -> builtIn(parent.text()));
            BUILT_IN.put(name, known);
        }
        return known;
    }

    private static Map<String, List<String>> readIndex() {
        Map<String, List<String>> index = new LinkedHashMap<>();
        for (Node.Entry entry : resource("index").entries("the index")) {
            index.put(
                    entry.key(),
                    entry.value().items(entry.key()).stream().map(Node::text).toList());
        }
        return index;
    }

    private static Node resource(String name) {
        String file = name + ".yaml";
        try (InputStream in =
                Objects.requireNonNull(ModelArchitecture.class.getResourceAsStream(FOLDER + file), file)) {
            return YamlReader.document(new String(in.readAllBytes(), StandardCharsets.UTF_8), file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
