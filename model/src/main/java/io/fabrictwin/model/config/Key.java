package io.fabrictwin.model.config;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * A study key: its dotted name, type, default and meaning. The schema and the reference page are made from these.
 *
 * @param fallback the default, as a user would write it; null when there is none
 */
@Api("of")
public record Key<T>(
        String name, ValueType<T> type, @Nullable String fallback, String doc, Purpose purpose) {
    /** What tools other than the plan must know of a key. */
    public enum Purpose {
        ORDINARY,
        /** It chooses a protection against a hang or a race, so times alone cannot rank its values. */
        GUARD,
        /** An earlier release read it. It is still accepted, and changes nothing. */
        RETIRED
    }

    public static <T> Key<T> of(String name, ValueType<T> type, String fallback, String doc) {
        return new Key<>(name, type, fallback, doc, Purpose.ORDINARY);
    }

    /** A key with no default: {@link Settings#get} demands it, and {@link Settings#find} does not. */
    public static <T> Key<T> of(String name, ValueType<T> type, String doc) {
        return new Key<>(name, type, null, doc, Purpose.ORDINARY);
    }

    /**
     * A released key that has lost its meaning. List it among the keys as before, and never read it.
     *
     * @param instead a sentence on what has taken its place
     */
    public static <T> Key<T> retired(String name, ValueType<T> type, String instead) {
        return new Key<>(name, type, null, "No longer used. " + instead, Purpose.RETIRED);
    }

    public Key<T> asGuard() {
        return new Key<>(name, type, fallback, doc, Purpose.GUARD);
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
}
