package io.fabrictwin.model.reference;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.workload.Workload;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The manual's page of every key, in Markdown. */
public final class KeyReference {
    private KeyReference() {}

    public static String page(Catalog catalog) {
        StringBuilder page = new StringBuilder("""
                # Key reference

                `./twin schema keys` generates this list of every key of a [study](studies.md). A profile may set the keys under
                `cluster`, and its values replace the defaults below. A bare range takes whole numbers, and a count is
                one from 1 to 1,048,576.
                """);
        List<Key<?>> common = catalog.commonKeys();
        table(page, "Study", rows(common.stream().filter(key -> !key.name().contains("."))));
        for (String section : List.of("cluster", "policy", "env", "workload")) {
            table(page, "`" + section + "`", rows(common.stream().filter(key -> key.name()
                    .startsWith(section + "."))));
        }
        groups(
                        rows(catalog.workloads().stream().flatMap(workload -> workload.keys().stream())),
                        row -> readers(catalog, row))
                .forEach((kinds, rows) -> table(page, "Only for " + kinds, rows));
        return page.toString();
    }

    /** Keys that differ only in name, such as a trainer's and an engine's {@code tp}, share a row. */
    private static Collection<List<Key<?>>> rows(Stream<Key<?>> keys) {
        return groups(keys.distinct().toList(), KeyReference::cells).values();
    }

    private static String readers(Catalog catalog, List<Key<?>> row) {
        return quoted(catalog.workloads().stream()
                .filter(workload -> row.stream().anyMatch(workload.keys()::contains))
                .map(Workload::kind));
    }

    private static void table(StringBuilder page, String title, Collection<List<Key<?>>> rows) {
        page.append("\n## ").append(title).append("\n\n| key | takes | default | meaning |\n|---|---|---|---|\n");
        // The keys of one part, such as cluster.nic, stay together wherever they are declared.
        groups(rows, row -> row.get(0).name().replaceFirst("[^.]*$", "")).values().stream()
                .flatMap(List::stream)
                .forEach(row -> page.append(
                        "| %s | %s |\n".formatted(quoted(row.stream().map(Key::name)), cells(row.get(0)))));
    }

    private static String cells(Key<?> key) {
        return Stream.of(takes(key.type()), key.fallback() == null ? "" : "`" + key.fallback() + "`", key.doc())
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | "));
    }

    private static String takes(ValueType<?> type) {
        return type.choices().isEmpty()
                ? type.description()
                        .replace("list, each a", "list:")
                        .replace("whole number from ", "")
                        .replace("1 to 1,048,576", "count")
                        .replace("size, at least 1 B", "nonzero size")
                : quoted(type.choices().stream());
    }

    private static String quoted(Stream<String> words) {
        return words.map(word -> "`" + word + "`").collect(Collectors.joining(", "));
    }

    /** In the order of their first members. */
    private static <T> Map<String, List<T>> groups(Collection<T> items, Function<T, String> name) {
        return items.stream().collect(Collectors.groupingBy(name, LinkedHashMap::new, Collectors.toList()));
    }
}
