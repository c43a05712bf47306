package io.fabrictwin.validation.refit;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.config.YamlReader;
import io.fabrictwin.validation.pairing.Selection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How one part of a built-in profile is fitted, and which figures the profile must keep. */
record Recipe(String part, List<Fit> fits, List<Check> checks) {
    private static final Set<String> ROW_KEYS = Set.of("study", "measured", "arms", "set", "min_bytes", "max_bytes");

    /** Some measured rows, as the options of {@code validate} select them. */
    record Rows(Optional<String> study, List<String> measured, List<String> set, Selection selection) {}

    /** @param source what the profile says that the values were fitted to */
    record Fit(String source, Rows rows, List<String> keys) {}

    /** Without limits, the errors are only reported. */
    record Check(String name, Rows rows, Optional<Double> medianPercent, Optional<Double> worstPercent) {}

    static Optional<Recipe> find(String profile, String part) {
        String name = profile + "/" + part + ".yaml";
        return Parts.resource(Recipe.class, name)
                .map(text -> YamlReader.document(text, "refit/" + name))
                .map(root -> new Recipe(
                        part,
                        entries(root, "fits", "source", "fit")
                                .map(fit -> new Fit(text(fit, "source"), rows(fit), texts(fit, "fit")))
                                .toList(),
                        entries(root, "checks", "name", "median", "worst")
                                .map(check -> new Check(
                                        text(check, "name"),
                                        rows(check),
                                        percent(check, "median"),
                                        percent(check, "worst")))
                                .toList()));
    }

    private static Stream<Node> entries(Node root, String list, String... ownKeys) {
        List<Node> entries = root.child(list).map(node -> node.items(list)).orElse(List.of());
        for (Node entry : entries) {
            for (Node.Entry field : entry.entries(list)) {
                if (!ROW_KEYS.contains(field.key()) && !List.of(ownKeys).contains(field.key())) {
                    throw field.origin().error("unknown key '" + field.key() + "' in " + list + "; remove it");
                }
            }
        }
        return entries.stream();
    }

    private static Rows rows(Node entry) {
        return new Rows(
                find(entry, "study", Types.TEXT),
                texts(entry, "measured"),
                texts(entry, "set"),
                new Selection(
                        texts(entry, "arms"),
                        find(entry, "min_bytes", Types.SIZE).orElse(0L),
                        find(entry, "max_bytes", Types.SIZE).orElse(Long.MAX_VALUE)));
    }

    private static String text(Node entry, String key) {
        return find(entry, key, Types.TEXT).orElseThrow(() -> entry.origin().error("'" + key + "' is missing; add it"));
    }

    private static List<String> texts(Node entry, String key) {
        return find(entry, key, Types.listOf(Types.TEXT)).orElse(List.of());
    }

    private static Optional<Double> percent(Node entry, String key) {
        return find(entry, key, Types.number(0, 100)).map(share -> 100 * share);
    }

    private static <T> Optional<T> find(Node entry, String key, ValueType<T> type) {
        return entry.child(key).map(Key.of(key, type, "")::parse);
    }
}
