package io.fabrictwin.exec.desktop;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Profiles;
import io.fabrictwin.model.study.Study;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the form.
 *
 * @param path where the text holds its value: the key, or the key under an arm
 * @param fallback what holds while the study says nothing
 * @param choices empty where any value may be typed
 */
record Field(
        String group,
        String label,
        String path,
        String fallback,
        String help,
        List<String> choices,
        boolean takesList) {
    private static final int MOST_ARMS = 12;
    private static final String HARDWARE = "Hardware, from the profile";
    private static final List<String> GROUPS = List.of("Cluster", "Workload", "Policy and environment");
    private static final List<String> FIRST =
            List.of("cluster.profile", "workload.kind", "workload.op", "workload.bytes", "workload.rounds");
    private static final Set<String> LAYOUT = Set.of("cluster.profile", "cluster.nodes", "cluster.gpus_per_node");

    /** The keys that can affect this study: its own, then each arm's, then the hardware's. */
    static List<Field> of(Study study, StudySummary summary) {
        Map<String, Key<?>> keys = new LinkedHashMap<>();
        Stream.of(Catalog.PROFILE, study.catalog().kind()).forEach(key -> keys.put(key.name(), key));
        Set<String> seen = new HashSet<>();
        study.points().stream()
                .filter(point -> seen.size() < MOST_ARMS && seen.add(point.arm()))
                .forEach(point -> point.keysUsed().forEach(key -> keys.putIfAbsent(key.name(), key)));
        Point first = study.points().get(0);
        summary.parameters()
                .forEach(given -> first.key(given.key()).ifPresent(key -> keys.putIfAbsent(given.key(), key)));
        Map<String, Setting> profile = new HashMap<>();
        first.profile().settings().forEach(setting -> profile.put(setting.key(), setting));

        List<Field> fields = new ArrayList<>();
        keys.forEach((name, key) -> {
            boolean inEveryArm = summary.arms().stream().allMatch(arm -> arm.overrides().stream()
                    .anyMatch(own -> own.key().equals(name)));
            if (!inEveryArm && isSimple(key, first.settings().setting(name))) {
                fields.add(of(group(name), name, name, key, profile.get(name)));
            }
        });
        for (StudySummary.Arm arm : summary.arms().stream().limit(MOST_ARMS).toList()) {
            arm.overrides().forEach(own -> first.key(own.key())
                    .filter(key -> key.type().shape() != ValueType.Shape.MAPPING)
                    .ifPresent(key -> fields.add(
                            of("Arm: " + arm.name(), own.key(), "arms." + arm.name() + "." + own.key(), key, null))));
        }
        List<String> order = first.settings().find(study.catalog().kind()).stream()
                .flatMap(workload -> workload.keys().stream())
                .map(Key::name)
                .toList();
        fields.sort(Comparator.comparingInt(Field::rank).thenComparingInt(field -> field.place(order)));
        return fields;
    }

    /** What the study says, a sweep first since it wins. */
    Optional<Node> value(YamlText yaml) {
        return yaml.get(swept()).or(() -> yaml.get(path));
    }

    /** As with {@code --set}, a list makes a sweep. Nothing brings back the fallback. */
    YamlText set(YamlText yaml, String typed) {
        if (typed.isEmpty()) {
            return yaml.without(swept()).without(path);
        }
        boolean sweeps =
                yaml.get(swept()).isPresent() || (YamlText.isList(typed) && !takesList && !path.startsWith("arms."));
        return yaml.with(sweeps ? swept() : path, typed);
    }

    private String swept() {
        return "sweep." + path;
    }

    /** What a user changes most comes first, then the workload's own keys in their order. */
    private int place(List<String> ownKeys) {
        if (FIRST.contains(path)) {
            return FIRST.indexOf(path) - FIRST.size();
        }
        return ownKeys.contains(path) ? ownKeys.indexOf(path) : ownKeys.size() + (path.startsWith("env.") ? 1 : 0);
    }

    private int rank() {
        return GROUPS.contains(group) ? GROUPS.indexOf(group) : GROUPS.size() + (group.equals(HARDWARE) ? 1 : 0);
    }

    private static Field of(String group, String name, String path, Key<?> key, @Nullable Setting inherited) {
        ValueType.Shape shape = key.type().shape();
        String source = inherited == null
                ? ""
                : " The profile's value is " + Types.word(inherited.basis())
                        + (inherited.source().isEmpty() ? "." : ": " + inherited.source());
        return new Field(
                group,
                name.replaceFirst("^(cluster|workload|policy|env)\\.", ""),
                path,
                inherited == null
                        ? Objects.requireNonNullElse(key.fallback(), "")
                        : inherited.value().text(),
                name + ": " + key.doc() + source,
                name.equals(Catalog.PROFILE.name())
                        ? Profiles.names()
                        : shape == ValueType.Shape.FLAG
                                ? List.of("true", "false")
                                : key.type().choices(),
                shape == ValueType.Shape.LIST);
    }

    /** A program's lanes, and the like, are only for the YAML. */
    private static boolean isSimple(Key<?> key, Optional<Setting> given) {
        return key.type().shape() != ValueType.Shape.MAPPING
                && given.filter(setting -> setting.value().text().contains("{")).isEmpty();
    }

    private static String group(String key) {
        if (key.startsWith("cluster.")) {
            return LAYOUT.contains(key) ? GROUPS.get(0) : HARDWARE;
        }
        return GROUPS.get(key.startsWith("policy.") || key.startsWith("env.") ? 2 : 1);
    }
}
