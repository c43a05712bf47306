package io.fabrictwin.model.config;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A YAML value, untyped. Scalars stay text until a key's type reads them, so {@code no} and {@code 010} are safe. */
public sealed interface Node {
    Origin origin();

    /** The value on one line, in YAML's flow style. */
    String text();

    /** The text of a single value; {@code what} names it in the error for anything else. */
    default String scalar(String what) {
        if (this instanceof Scalar scalar && !scalar.text().isBlank()) {
            return scalar.text().strip();
        }
        throw origin().error(what
                + (this instanceof Scalar
                        ? " has no value; give one or remove the key"
                        : " takes one value, not a list or a mapping"));
    }

    default List<Node> items(String what) {
        if (this instanceof Sequence sequence) {
            return sequence.values();
        }
        throw origin().error(what + " must be a list, such as [a, b]");
    }

    /** The entries of a mapping, in the file's order. A key with nothing under it is an empty mapping. */
    default List<Entry> entries(String what) {
        if (this instanceof Mapping mapping) {
            return mapping.values();
        }
        if (this instanceof Scalar scalar && scalar.text().isEmpty()) {
            return List.of();
        }
        throw origin().error(what
                + " must be a mapping, such as {key: value}; check the indentation, and the space after each colon");
    }

    /** The value under a key of this mapping, whatever the key's letter case. */
    default Optional<Node> child(String key) {
        return this instanceof Mapping mapping
                ? mapping.values().stream()
                        .filter(entry -> entry.key().equalsIgnoreCase(key))
                        .map(Entry::value)
                        .findFirst()
                : Optional.empty();
    }

    private static String quoted(Node node) {
        String text = node.text();
        return node instanceof Scalar && !text.matches("[\\w./%+µ][\\w./%+µ -]*")
                ? "'" + text.replace("'", "''") + "'"
                : text;
    }

    record Scalar(String text, Origin origin) implements Node {}

    record Sequence(List<Node> values, Origin origin) implements Node {
        @Override
        public String text() {
            return values.stream().map(Node::quoted).collect(Collectors.joining(", ", "[", "]"));
        }
    }

    record Mapping(List<Entry> values, Origin origin) implements Node {
        @Override
        public String text() {
            return values.stream()
                    .map(entry -> quoted(new Scalar(entry.key(), origin)) + ": " + quoted(entry.value()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
    }

    /**
     * One key of a mapping.
     *
     * @param merges empty for the mapping's own key; for one that {@code <<} brought in, the place of its source among
     *     those merged, at each level of merging
     */
    record Entry(String key, Origin origin, Node value, List<Integer> merges) {
        public Entry(String key, Origin origin, Node value) {
            this(key, origin, value, List.of());
        }

        public Entry named(String other) {
            return new Entry(other, origin, value, merges);
        }

        /** This entry as part of something that was itself merged. */
        public Entry under(List<Integer> outer) {
            return new Entry(
                    key,
                    origin,
                    value,
                    Stream.concat(outer.stream(), merges.stream()).toList());
        }
    }
}
