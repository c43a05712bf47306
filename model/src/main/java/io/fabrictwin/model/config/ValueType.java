package io.fabrictwin.model.config;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Time;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a key's value is read and written.
 *
 * @param shape what editors, schemas and the fitter need to know of the type
 * @param description for the reference page: "size", "whole number from 1 to 8"
 * @param choices the allowed words of a {@link Shape#CHOICE}
 * @param reader may raise {@link IllegalArgumentException} with the mend; {@link Key#parse} adds the place
 * @param writer gives text that {@code reader} reads back
 * @param doubt a question for the user about a value that is valid, but probably not what was meant
 */
@Api
public record ValueType<T>(
        Shape shape,
        String description,
        List<String> choices,
        BiFunction<Node, String, T> reader,
        Function<T, String> writer,
        @Nullable Bounds bounds,
        Function<Node, Optional<String>> doubt) {
    /** The least and the most that a plain number may be. */
    public record Bounds(double least, double most) {}

    public ValueType(
            Shape shape,
            String description,
            List<String> choices,
            BiFunction<Node, String, T> reader,
            Function<T, String> writer) {
        this(shape, description, choices, reader, writer, null, node -> Optional.empty());
    }

    ValueType<T> within(double least, double most) {
        return new ValueType<>(shape, description, choices, reader, writer, new Bounds(least, most), doubt);
    }

    ValueType<T> doubting(Function<Node, Optional<String>> question) {
        return new ValueType<>(shape, description, choices, reader, writer, bounds, question);
    }

    public enum Shape {
        TEXT,
        PATH,
        CHOICE,
        FLAG,
        INTEGER,
        NUMBER,
        SIZE,
        RATE,
        TIME,
        LIST,
        MAPPING
    }

    /** The value as a cell of results.csv: sizes in bytes, rates in bytes per second, times in microseconds. */
    public String toCell(T value) {
        if (value instanceof Number number) {
            if (shape == Shape.TIME) {
                return Numbers.plain(Time.toMicros(number.doubleValue()), 15);
            }
            if (shape == Shape.SIZE) {
                return number.toString();
            }
            if (shape == Shape.RATE && Double.isFinite(number.doubleValue())) {
                return Numbers.plain(number.doubleValue(), 12);
            }
        }
        return writer.apply(value);
    }

    /** Puts back the unit that {@link #toCell} left out. Text that has a unit stays as it is. */
    public String fromCell(String cell) {
        if (!cell.matches("[\\d.]+([eE][+-]?\\d+)?")) {
            return cell;
        }
        return cell + (shape == Shape.TIME ? "us" : shape == Shape.RATE ? "B/s" : "");
    }
}
