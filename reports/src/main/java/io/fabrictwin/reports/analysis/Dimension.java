package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * A column, other than the arm, that tells rows apart.
 *
 * @param index of its cell in {@link Reading#at}
 * @param values ascending if numeric, else as first met
 */
public record Dimension(int index, String column, Unit unit, boolean numeric, List<String> values) {
    static Dimension of(int index, String column, Unit unit, Collection<String> cells) {
        boolean numeric = cells.stream().allMatch(cell -> Metric.number(cell).isPresent());
        Stream<String> values =
                numeric ? cells.stream().sorted(Comparator.comparingDouble(Double::parseDouble)) : cells.stream();
        return new Dimension(index, column, unit, numeric, values.toList());
    }

    public boolean isSize() {
        return column.equals(Columns.BYTES.name());
    }

    public String label() {
        return isSize() ? "size" : Words.shortKey(column);
    }

    public String cell(Reading reading) {
        return reading.at().get(index);
    }

    /** A cell with its unit. Plain numbers keep every digit, since they name a point. */
    public String format(String cell) {
        OptionalDouble number = Metric.number(cell);
        return number.isEmpty() || unit == Unit.PLAIN ? cell : unit.format(number.getAsDouble());
    }

    /** "64 MiB" or "nodes = 4". */
    public String describe(String cell) {
        return cell.isEmpty() ? "" : prefix() + format(cell);
    }

    /** Without the key's name, where the value is a word that speaks for itself. */
    public String brief(String cell) {
        return numeric || cell.equals("true") || cell.equals("false") ? describe(cell) : format(cell);
    }

    String prefix() {
        return isSize() ? "" : label() + " = ";
    }
}
