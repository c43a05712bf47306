package io.fabrictwin.validation.predict;

import com.fasterxml.jackson.databind.node.TextNode;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.units.Numbers;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and writes a profile's {@code calibration} section. */
public final class EvidenceYaml {
    private static final String SECTION = "calibration";
    private static final int FINGERPRINTS_ON_A_LINE = 12;
    private static final ValueType<List<String>> TEXTS = Types.listOf(Types.TEXT);
    private static final ValueType<Integer> COUNT = Types.integer(1, Integer.MAX_VALUE);
    private static final ValueType<Double> SHARE = Types.number(0, 100);

    private EvidenceYaml() {}

    static List<Evidence> read(Node section) {
        return section.items(SECTION).stream().map(EvidenceYaml::entry).toList();
    }

    private static Evidence entry(Node entry) {
        NavigableMap<Long, Double> scatter = new TreeMap<>();
        for (Node band : child(entry, "scatter").items("scatter")) {
            scatter.put(get(band, "up_to", Types.SIZE), get(band, "spread", SHARE));
        }
        if (scatter.isEmpty()) {
            throw damaged(entry, "scatter");
        }
        return new Evidence(
                get(entry, "sources", TEXTS),
                get(entry, "workloads", TEXTS),
                optional(entry, "ops"),
                optional(entry, "arms"),
                span(entry, "bytes"),
                span(entry, "ranks"),
                span(entry, "nodes"),
                get(entry, "degrees_of_freedom", COUNT),
                scatter,
                get(entry, "shift", SHARE),
                child(entry, "parameters").entries("parameters").stream()
                        .map(each -> new Evidence.Estimate(
                                each.key(),
                                get(each.value(), "value", Types.TEXT),
                                get(each.value(), "low", Types.TEXT),
                                get(each.value(), "high", Types.TEXT),
                                get(each.value(), "slower", Types.TEXT)))
                        .toList(),
                child(entry, "rows").text());
    }

    private static List<String> optional(Node entry, String name) {
        return entry.child(name).isPresent() ? get(entry, name, TEXTS) : List.of();
    }

    private static Span span(Node entry, String name) {
        List<Long> ends = get(entry, name, Types.listOf(Types.SIZE));
        if (ends.size() != 2) {
            throw damaged(entry, name);
        }
        return new Span(ends.get(0), ends.get(1));
    }

    private static <T> T get(Node parent, String name, ValueType<T> type) {
        return Key.of(SECTION + "." + name, type, "").parse(child(parent, name));
    }

    private static Node child(Node parent, String name) {
        return parent.child(name).orElseThrow(() -> damaged(parent, name));
    }

    private static BadInputException damaged(Node node, String name) {
        return node.origin()
                .error("this record of a calibration has lost its '" + name
                        + "'; calibrate again, or remove the section");
    }

    public static String write(List<Evidence> fits) {
        StringBuilder yaml = new StringBuilder(SECTION + ":\n");
        for (Evidence fit : fits) {
            yaml.append("  - sources: ").append(list(fit.sources().stream().map(EvidenceYaml::quoted)));
            yaml.append("    workloads: ").append(list(fit.workloads().stream().map(EvidenceYaml::quoted)));
            if (!fit.ops().isEmpty()) {
                yaml.append("    ops: ").append(list(fit.ops().stream()));
            }
            if (!fit.arms().isEmpty()) {
                yaml.append("    arms: ").append(list(fit.arms().stream().map(EvidenceYaml::quoted)));
            }
            yaml.append("    bytes: ").append(list(fit.bytes()));
            yaml.append("    ranks: ").append(list(fit.ranks()));
            yaml.append("    nodes: ").append(list(fit.nodes()));
            yaml.append("    degrees_of_freedom: " + fit.degreesOfFreedom() + "\n");
            yaml.append("    scatter: ")
                    .append(list(fit.scatter().entrySet().stream()
                            .map(band -> "{up_to: " + band.getKey() + ", spread: " + percent(band.getValue()) + "}")));
            yaml.append("    shift: " + percent(fit.shift()) + "\n");
            yaml.append("    parameters:" + (fit.parameters().isEmpty() ? " {}\n" : "\n"));
            fit.parameters()
                    .forEach(each -> yaml.append("      " + each.key() + ": {value: " + each.value() + ", low: "
                            + each.low() + ", high: " + each.high() + ", slower: " + each.slower() + "}\n"));
            yaml.append("    rows: >-\n");
            List<String> rows = List.of(fit.fingerprints().split(" "));
            for (int i = 0; i < rows.size(); i += FINGERPRINTS_ON_A_LINE) {
                yaml.append("      "
                        + String.join(" ", rows.subList(i, Math.min(rows.size(), i + FINGERPRINTS_ON_A_LINE))) + "\n");
            }
        }
        return yaml.toString();
    }

    /** Any text as a YAML scalar. A JSON string is one. */
    public static String quoted(String text) {
        return new TextNode(text.replaceAll("[\\p{Cc}\\u2028\\u2029]", "?")).toString();
    }

    private static String list(Span span) {
        return list(Stream.of(span.least(), span.most()).map(String::valueOf));
    }

    private static String list(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "[", "]\n"));
    }

    private static String percent(double share) {
        return Numbers.plain(Math.round(share * 1e5) / 1e3, 3) + "%";
    }
}
