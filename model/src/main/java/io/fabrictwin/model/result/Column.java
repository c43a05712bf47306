package io.fabrictwin.model.result;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.units.Numbers;
import java.util.function.Function;

/** A typed column of a table of results. {@link Columns} has the common ones; a workload or engine may add its own. */
@Api({"name", "text", "count", "number"})
public record Column<T>(String name, Function<String, T> reader, Function<T, String> writer) {
    public static Column<String> text(String name) {
        return new Column<>(name, cell -> cell, value -> value);
    }

    public static Column<Long> count(String name) {
        return new Column<>(name, Long::valueOf, String::valueOf);
    }

    public static Column<Double> number(String name) {
        return new Column<>(name, Double::valueOf, value -> Numbers.plain(value, 10));
    }
}
