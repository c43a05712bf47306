package io.fabrictwin.model.config;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.BadInputException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A study key: its dotted name, type, default and meaning. The schema and the reference page are made from these.
 *
 * @param fallback the default, as a user would write it; null when there is none
 */
@Api("of")
public record Key<T>(
        String name, ValueType<T> type, @Nullable String fallback, String doc) {
    public static <T> Key<T> of(String name, ValueType<T> type, String fallback, String doc) {
        return new Key<>(name, type, fallback, doc);
    }

    /** A key with no default: {@link Settings#get} demands it, and {@link Settings#find} does not. */
    public static <T> Key<T> of(String name, ValueType<T> type, String doc) {
        return new Key<>(name, type, null, doc);
    }

    public T parse(Node node) {
        try {
            return type.reader().apply(node, name);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(node.origin() + ": " + name + ": " + e.getMessage(), e);
        }
    }

    /** The value as a cell of results.csv. */
    public String cell(Node node) {
        return type.toCell(parse(node));
    }

    // A record's own two methods are made when first called, which every start would wait for.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key<?> key
                && name.equals(key.name)
                && doc.equals(key.doc)
                && Objects.equals(fallback, key.fallback)
                && Objects.equals(type, key.type);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
