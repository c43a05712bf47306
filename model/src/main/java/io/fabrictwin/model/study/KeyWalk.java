package io.fabrictwin.model.study;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.ValueType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Flattens a tree of nested or dotted keys into one value a key, refusing unknown keys and keys given twice. */
final class KeyWalk {
    /** As YAML ranks them: a mapping's own keys, then each merged source in turn. */
    private static final Comparator<Node.Entry> STRONGEST_FIRST = Comparator.comparing(
            entry -> entry.merges().stream().mapToInt(Integer::intValue).toArray(), Arrays::compare);

    private final Catalog catalog;
    private final Map<String, Node.Entry> found = new LinkedHashMap<>();

    private KeyWalk(Catalog catalog) {
        this.catalog = catalog;
    }

    /** The entries come back under their keys' full names, in the letter case of the catalog. */
    static List<Node.Entry> flatten(Catalog catalog, List<Node.Entry> entries) {
        KeyWalk walk = new KeyWalk(catalog);
        entries.forEach(entry -> walk.visit(entry.key(), entry));
        return List.copyOf(walk.found.values());
    }

    /** The weakest first, since later settings win. */
    static List<Setting> settings(Catalog catalog, List<Node.Entry> entries) {
        return flatten(catalog, entries).stream()
                .sorted(STRONGEST_FIRST.reversed())
                .map(entry -> Setting.stated(entry.key(), entry.value()))
                .toList();
    }

    private void visit(String path, Node.Entry entry) {
        Optional<String> leaf = leafName(path);
        if (leaf.isPresent()) {
            found.merge(leaf.get(), entry.named(leaf.get()), KeyWalk::stronger);
        } else if (catalog.isSection(path)) {
            entry.value().entries(path).forEach(child -> visit(path + "." + child.key(), child.under(entry.merges())));
        } else {
            throw entry.origin()
                    .error("unknown key '" + path + "'" + Spelling.hint(Catalog.asSingle(path), candidates(path)));
        }
    }

    private static Node.Entry stronger(Node.Entry earlier, Node.Entry later) {
        if (earlier.merges().isEmpty() && later.merges().isEmpty()) {
            throw later.origin()
                    .error("duplicate key '" + later.key() + "', first given at " + earlier.origin()
                            + "; keep one of them");
        }
        return STRONGEST_FIRST.compare(earlier, later) <= 0 ? earlier : later;
    }

    private Optional<String> leafName(String path) {
        List<Key<?>> keys = catalog.declarations(path);
        if (!keys.isEmpty()) {
            String name = keys.get(0).name();
            return Optional.of(
                    Catalog.jobOf(path).map(job -> Catalog.ofJob(job, name)).orElse(name));
        }
        if (path.regionMatches(true, 0, "env.", 0, 4)) {
            return Optional.of("env." + path.substring(4));
        }
        // One entry of a key that takes a mapping, such as one of a program's buffers.
        int dot = path.lastIndexOf('.');
        return dot > 0 && takesMapping(catalog, path.substring(0, dot))
                ? leafName(path.substring(0, dot)).map(parent -> parent + path.substring(dot))
                : Optional.empty();
    }

    static boolean takesMapping(Catalog catalog, String name) {
        return catalog.declarations(name).stream().anyMatch(key -> key.type().shape() == ValueType.Shape.MAPPING);
    }

    /** Keys, the sections above them, and at the top of a study its own sections. */
    private Set<String> candidates(String path) {
        Set<String> names = new HashSet<>(
                path.contains(".") ? List.of() : List.of("arms", "sweep", Catalog.SEVERAL, FormatKey.NAME));
        for (String name : catalog.names()) {
            names.add(name);
            for (int dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
                names.add(name.substring(0, dot));
            }
        }
        return names;
    }
}
