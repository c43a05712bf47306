package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.compare.Interval;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A numeric column of the results. */
public record Metric(String column, String label, Unit unit) {
    public static final Metric TIME = new Metric(Columns.TIME_US.name(), "Time", Unit.MICROSECONDS);
    public static final Metric BANDWIDTH = new Metric(Columns.GB_PER_S.name(), "Bandwidth", Unit.GB_PER_S);
    public static final Metric BUS_BANDWIDTH = new Metric(Columns.BUS_GB_PER_S.name(), "Bus bandwidth", Unit.GB_PER_S);
    public static final Metric BEST_SEED = new Metric(Columns.TIME_US_MIN.name(), "Best seed", Unit.MICROSECONDS);
    public static final Metric WORST_SEED = new Metric(Columns.TIME_US_MAX.name(), "Worst seed", Unit.MICROSECONDS);
    public static final Metric DOORBELLS = named(Columns.DOORBELLS.name());
    public static final Metric MEMORY = named(Columns.PEAK_MEMORY_BYTES.name());

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d{1,2})?");

    /** Any column, its label and unit read from its name. */
    public static Metric named(String column) {
        String label = column.replaceFirst("_(us|percent)$", "")
                .replace("memory_bytes", "memory")
                .replace('_', ' ');
        return Stream.of(TIME, BANDWIDTH, BUS_BANDWIDTH, BEST_SEED, WORST_SEED)
                .filter(known -> known.column().equals(column))
                .findFirst()
                .orElse(new Metric(column, Words.capitalised(label), Unit.ofColumn(column)));
    }

    static OptionalDouble number(@Nullable String cell) {
        return cell != null && NUMBER.matcher(cell).matches()
                ? OptionalDouble.of(Double.parseDouble(cell))
                : OptionalDouble.empty();
    }

    /** A measured table may have only one of time and bandwidth, and then the size gives the other. */
    public OptionalDouble of(Row row) {
        OptionalDouble own = number(row.cells().get(column));
        if (own.isPresent() || !(equals(TIME) || equals(BANDWIDTH))) {
            return own;
        }
        double other = number(row.cells().get((equals(TIME) ? BANDWIDTH : TIME).column()))
                .orElse(0);
        double bytes = number(row.cells().get(Columns.BYTES.name())).orElse(0);
        return other > 0 && bytes > 0 ? OptionalDouble.of(bytes / other / 1e3) : own;
    }

    /** The ends of the value's 95% interval, which follows from the time's; both are the value when it has none. */
    public Interval interval(Row row) {
        return between(row, Columns.TIME_US_LOW, Columns.TIME_US_HIGH);
    }

    /** What a chart shades: the spread over seeds if {@code seeds}, and otherwise the 95% interval. */
    public Interval band(Row row, boolean seeds) {
        return seeds ? between(row, Columns.TIME_US_MIN, Columns.TIME_US_MAX) : interval(row);
    }

    private Interval between(Row row, Column<Double> shortest, Column<Double> longest) {
        double value = of(row).orElseThrow();
        double time = TIME.of(row).orElse(0);
        double low = row.find(shortest).orElse(time);
        double high = row.find(longest).orElse(time);
        if (equals(TIME)) {
            return new Interval(low, high);
        }
        return unit == Unit.GB_PER_S && low > 0
                ? new Interval(value * time / high, value * time / low)
                : new Interval(value, value);
    }

    /** Bytes and doorbells are counted, so only what follows from time can lie outside a fit. */
    public boolean isExtrapolated(Row row) {
        return (unit == Unit.MICROSECONDS || unit == Unit.GB_PER_S)
                && row.find(Columns.EXTRAPOLATED).isPresent();
    }

    public String format(Row row) {
        return of(row).stream().mapToObj(unit::format).findFirst().orElse("");
    }

    /** The label inside a sentence. */
    public String noun() {
        return label.toLowerCase(Locale.ROOT);
    }
}
