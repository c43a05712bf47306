package io.fabrictwin.model.reference;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The manual's page of every key, in Markdown. */
public final class KeyReference {
    private KeyReference() {}

    public static String page(Catalog catalog) {
        StringBuilder page = new StringBuilder("""
                # Key reference

                Every key of a [study](studies.md), generated from the model by `./twin schema keys`. A profile may set
                the keys under `cluster`, and its values replace the defaults below.
                """);
        List<Key<?>> common = catalog.commonKeys();
        table(page, "Study", common.stream().filter(key -> !key.name().contains(".")));
        for (String section : List.of("cluster", "policy", "env", "workload")) {
            table(page, "`" + section + "`", common.stream().filter(key -> key.name()
                    .startsWith(section + ".")));
        }
        byKinds(catalog).forEach((kinds, keys) -> table(page, "Only for " + kinds, keys.stream()));
        return page.toString();
    }

    /** Each key once, under all the kinds of workload that read it. */
    private static Map<String, List<Key<?>>> byKinds(Catalog catalog) {
        Map<Key<?>, StringJoiner> readers = new LinkedHashMap<>();
        for (Workload workload : catalog.workloads()) {
            for (Key<?> key : workload.keys()) {
                readers.computeIfAbsent(key, unused -> new StringJoiner(", ")).add("`" + workload.kind() + "`");
            }
        }
        Map<String, List<Key<?>>> sections = new LinkedHashMap<>();
        readers.forEach((key, kinds) -> sections.computeIfAbsent(kinds.toString(), unused -> new ArrayList<>())
                .add(key));
        return sections;
    }

    private static void table(StringBuilder page, String title, Stream<Key<?>> keys) {
        page.append("\n## ").append(title).append("\n\n| key | takes | default | meaning |\n|---|---|---|---|\n");
        keys.forEach(key -> page.append(Stream.of(
                        "`" + key.name() + "`",
                        takes(key.type()),
                        key.fallback() == null ? "" : "`" + key.fallback() + "`",
                        key.doc())
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"))));
    }

    private static String takes(ValueType<?> type) {
        return type.choices().isEmpty()
                ? type.description()
                : type.choices().stream().map(word -> "`" + word + "`").collect(Collectors.joining(", "));
    }
}
