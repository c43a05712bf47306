package io.fabrictwin.model.result;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.fabrictwin.model.Api;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable row, read and written through typed {@link Column}s. It keeps columns that it does not know. */
@Api({"find", "get", "cells"})
public final class Row {
    public static final Row EMPTY = new Row(Map.of());

    private final Map<String, String> cells;

    private Row(Map<String, String> cells) {
        this.cells = cells;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Row ofCells(Map<String, String> cells) {
        Map<String, String> filled = new LinkedHashMap<>(cells);
        filled.values().removeIf(String::isEmpty);
        return new Row(Collections.unmodifiableMap(filled));
    }

    /** The filled cells by column name, for readers and writers of files. */
    @JsonValue
    public Map<String, String> cells() {
        return cells;
    }

    public <T> Optional<T> find(Column<T> column) {
        return Optional.ofNullable(cells.get(column.name())).map(column.reader());
    }

    public <T> T get(Column<T> column) {
        return find(column).orElseThrow(() -> new IllegalStateException("no " + column.name() + " in " + cells));
    }

    public <T> Row with(Column<T> column, T value) {
        return with(new Row(Map.of(column.name(), column.writer().apply(value))));
    }

    /** This row with another's cells laid over it. */
    public Row with(Row other) {
        Map<String, String> both = new LinkedHashMap<>(cells);
        both.putAll(other.cells);
        return ofCells(both);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && cells.equals(row.cells);
    }

    @Override
    public int hashCode() {
        return cells.hashCode();
    }

    @Override
    public String toString() {
        return cells.toString();
    }
}
