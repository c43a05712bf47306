package io.fabrictwin.model.study;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.config.YamlReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A study as written, before any value is read.
 *
 * @param question the comment at the top of the file
 * @param forced what {@code --set} gave, which wins over everything
 */
record StudyFile(
        Path file, String question, List<Setting> base, List<Arm> arms, List<Axis> sweep, List<Setting> forced) {
    record Arm(String name, List<Setting> overrides) {}

    record Axis(String key, List<Node> values) {}

    static StudyFile parse(String text, Path file, Catalog catalog) {
        Node root = YamlReader.document(text, file.toString());
        Map<String, Node.Entry> sections = new HashMap<>();
        List<Node.Entry> base = new ArrayList<>();
        for (Node.Entry entry : FormatKey.checked(root.entries("a study"))) {
            String key = entry.key().toLowerCase(Locale.ROOT);
            if (!key.equals("arms") && !key.equals("sweep")) {
                base.add(entry);
            } else if (sections.put(key, entry) != null) {
                throw entry.origin().error("duplicate key '" + key + "'; keep one of them");
            }
        }
        List<Arm> arms = section(root, "arms").stream()
                .map(arm ->
                        new Arm(arm.key(), KeyWalk.settings(catalog, arm.value().entries("arm '" + arm.key() + "'"))))
                .toList();
        List<Axis> sweep = KeyWalk.flatten(catalog, section(root, "sweep")).stream()
                .map(StudyFile::axis)
                .toList();
        return new StudyFile(
                file,
                question(text),
                KeyWalk.settings(catalog, base),
                arms.isEmpty() ? List.of(new Arm("default", List.of())) : arms,
                sweep,
                List.of());
    }

    private static List<Node.Entry> section(Node root, String name) {
        return root.child(name).map(node -> node.entries(name)).orElse(List.of());
    }

    private static Axis axis(Node.Entry entry) {
        List<Node> values = entry.value() instanceof Node.Sequence list ? list.values() : List.of(entry.value());
        if (values.isEmpty()) {
            throw entry.origin().error("the sweep over " + entry.key() + " is empty; list at least one value");
        }
        return new Axis(entry.key(), values);
    }

    private static String question(String text) {
        return text.lines()
                .map(String::strip)
                .dropWhile(line -> line.isEmpty() || line.equals("---"))
                .takeWhile(line -> line.startsWith("#"))
                .map(line -> line.substring(1).strip())
                .filter(line -> !line.startsWith("yaml-language-server"))
                .collect(Collectors.joining(" "))
                .strip();
    }

    /** Applies one {@code --set KEY=VALUE}. */
    StudyFile with(String assignment, Catalog catalog) {
        StudyFile study = this;
        for (Node.Entry entry : entries(assignment, catalog)) {
            study = study.with(entry, catalog);
        }
        return study;
    }

    /** The keys that one {@code KEY=VALUE} sets: several, where the value is a mapping. */
    static List<Node.Entry> entries(String assignment, Catalog catalog) {
        Origin origin = Origin.of("--set " + assignment);
        int equals = assignment.indexOf('=');
        if (equals <= 0) {
            throw origin.error("write it as KEY=VALUE, such as cluster.nodes=4");
        }
        String text = assignment.substring(equals + 1).strip();
        // Only lists and mappings go through YAML, so that a name or path may hold any character.
        Node value = text.startsWith("[") || text.startsWith("{")
                ? YamlReader.argument(text, origin.source())
                : new Node.Scalar(text, origin);
        return KeyWalk.flatten(
                catalog, List.of(new Node.Entry(assignment.substring(0, equals).strip(), origin, value)));
    }

    private StudyFile with(Node.Entry entry, Catalog catalog) {
        boolean takesList = catalog.declarations(entry.key()).stream()
                .anyMatch(key -> key.type().shape() == ValueType.Shape.LIST);
        boolean sweeps = entry.value() instanceof Node.Sequence list
                && (!takesList || (!list.values().isEmpty() && list.values().get(0) instanceof Node.Sequence));
        Axis replacement = sweeps ? axis(entry) : new Axis(entry.key(), List.of(entry.value()));
        List<Axis> axes = new ArrayList<>(sweep);
        List<Setting> set = new ArrayList<>(forced);
        set.removeIf(setting -> setting.key().equals(entry.key()));
        if (sweep.stream().anyMatch(axis -> axis.key().equals(entry.key()))) {
            axes.replaceAll(axis -> axis.key().equals(entry.key()) ? replacement : axis);
        } else if (sweeps) {
            axes.add(replacement);
        } else {
            set.add(Setting.stated(entry.key(), entry.value()));
        }
        return new StudyFile(file, question, base, arms, axes, set);
    }

    StudyFile onlyArms(List<String> names) {
        List<String> known = arms.stream().map(Arm::name).toList();
        Set<String> kept = new HashSet<>();
        for (String name : names) {
            kept.add(
                    known.contains(name)
                            ? name
                            : known.stream()
                                    .filter(name::equalsIgnoreCase)
                                    .findFirst()
                                    .orElseThrow(() -> Origin.of(file.toString())
                                            .error("--arm " + name + ": no such arm; the arms are "
                                                    + String.join(", ", known) + Spelling.hint(name, known))));
        }
        return new StudyFile(
                file,
                question,
                base,
                arms.stream().filter(arm -> kept.contains(arm.name())).toList(),
                sweep,
                forced);
    }
}
