package io.fabrictwin.reports.chart;

import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.reports.text.Unit;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** An axis: its range, whether it is logarithmic, and ticks whose labels cannot collide. */
public final class Scale {
    private static final double LOG_SPREAD = 30;

    /** {@code position} is along the axis: the logarithm of the value, on a log scale. */
    record Tick(double position, String label) {}

    private final String quantity;
    private final Unit unit;
    private final boolean log;
    private final double least;
    private final double most;
    /** Where 0 stands on a log scale. */
    private final double zero;

    private final double[] stops;

    private Scale(String quantity, Unit unit, boolean log, double least, double most, double zero, double[] stops) {
        this.quantity = quantity;
        this.unit = unit;
        this.log = log;
        this.least = least;
        this.most = most;
        this.zero = zero;
        this.stops = stops;
    }

    /** For a swept key. Sizes are always logarithmic, and a short sweep has a tick at each of its values. */
    public static Scale swept(String quantity, Unit unit, DoubleStream values) {
        double[] sorted = values.sorted().distinct().toArray();
        double most = sorted[sorted.length - 1];
        double smallest = Arrays.stream(sorted).filter(v -> v > 0).findFirst().orElse(0);
        boolean even = sorted.length > 2 && sorted[2] - sorted[1] <= 1.01 * (sorted[1] - sorted[0]);
        boolean log = smallest > 0 && sorted[0] >= 0 && (unit == Unit.BYTES || (most >= 8 * smallest && !even));
        return new Scale(
                quantity, unit, log, sorted[0], most, smallest / 4, sorted.length <= 12 ? sorted : new double[0]);
    }

    /** For a result: from zero, or logarithmic when the values span too much for that. */
    public static Scale result(String quantity, Unit unit, DoubleStream values, Scale across) {
        DoubleSummaryStatistics range = values.summaryStatistics();
        // Against a log scale, growth in proportion would look like a knee.
        double spread = across.log && across.unit == Unit.BYTES ? 6 : LOG_SPREAD;
        return range.getMin() > 0 && range.getMax() > spread * range.getMin() && unit != Unit.GB_PER_S
                ? new Scale(quantity, unit, true, range.getMin(), range.getMax(), range.getMin(), new double[0])
                : linear(quantity, unit, range.getMin(), 1.03 * range.getMax());
    }

    /** For a scatter plot: only the range that the values cover. */
    public static Scale close(String quantity, Unit unit, DoubleStream values) {
        DoubleSummaryStatistics range = values.summaryStatistics();
        boolean log = range.getMin() > 0 && range.getMax() > LOG_SPREAD * range.getMin();
        return new Scale(quantity, unit, log, range.getMin(), range.getMax(), range.getMin(), new double[0]);
    }

    /** Widened to include zero. */
    public static Scale linear(String quantity, Unit unit, double least, double most) {
        double low = Math.min(0, least);
        double high = Math.max(0, most);
        return new Scale(quantity, unit, false, low, high > low ? high : 1, 0, new double[0]);
    }

    String quantity() {
        return quantity;
    }

    String format(double value) {
        return unit.format(value);
    }

    String label() {
        if (log) {
            return quantity + " (log scale)";
        }
        return symbol().isEmpty() ? quantity : quantity + " (" + symbol() + ")";
    }

    /** The unit of a linear scale's ticks. */
    String symbol() {
        return multiple().symbol();
    }

    double position(double value) {
        return log ? Math.log(value > 0 ? value : zero) : value;
    }

    double low() {
        return !log && least == 0 && stops.length == 0 ? 0 : position(least) - margin();
    }

    double high() {
        return position(most) + margin();
    }

    /** From 0 to 1 along the axis. */
    double fraction(double value) {
        return (position(value) - low()) / (high() - low());
    }

    /** {@code extent} gives the room that a label takes along an axis of this length. */
    List<Tick> ticks(double length, ToDoubleFunction<String> extent) {
        List<Tick> own = ticksAt(Arrays.stream(stops));
        if (own.size() > 0 && fit(own, length, extent)) {
            return own;
        }
        for (int coarseness = 0; ; coarseness++) {
            List<Tick> ticks = ticksAt(log ? logValues(coarseness) : linearValues(coarseness));
            if (ticks.size() <= 12 && fit(ticks, length, extent)) {
                return ticks.size() < 2 && log
                        ? ticksAt(DoubleStream.of(least, most).distinct())
                        : ticks;
            }
        }
    }

    private double margin() {
        double span = position(most) - position(least);
        return span > 0 ? 0.05 * span : log ? 1 : Math.max(Math.abs(most) / 2, 1);
    }

    private Unit.Multiple multiple() {
        return unit.multipleFor(Math.max(most, -least));
    }

    private DoubleStream logValues(int coarseness) {
        DoubleStream positive;
        if (unit == Unit.BYTES || unit == Unit.PLAIN && Math.scalb(1.0, Math.getExponent(most)) == most) {
            positive = IntStream.rangeClosed(0, 62)
                    .filter(power -> power % (coarseness + 1) == 0)
                    .mapToDouble(power -> Math.scalb(1.0, power));
        } else {
            positive = IntStream.rangeClosed(-9, 20)
                    .filter(power -> power % Math.max(1, coarseness) == 0)
                    .mapToDouble(power -> Math.pow(10, power))
                    .flatMap(ten -> coarseness == 0 ? DoubleStream.of(ten, 2 * ten, 5 * ten) : DoubleStream.of(ten));
        }
        return least > 0 ? positive : DoubleStream.concat(DoubleStream.of(0), positive.filter(v -> v >= 4 * zero));
    }

    private DoubleStream linearValues(int coarseness) {
        double factor = multiple().factor();
        double decade = Math.floor(Math.log10((high() - low()) / factor / 10)) + Math.floorDiv(coarseness, 3);
        double fine = factor * Math.pow(10, decade) * new int[] {1, 2, 5}[coarseness % 3];
        boolean whole = unit == Unit.PLAIN && most - least >= 2;
        double step = whole ? Math.max(1, fine) : fine;
        return LongStream.rangeClosed((long) Math.ceil(low() / step), (long) Math.floor(high() / step))
                .mapToDouble(i -> i * step);
    }

    private List<Tick> ticksAt(DoubleStream values) {
        return values.filter(value -> position(value) >= low() && position(value) <= high())
                .mapToObj(value -> new Tick(position(value), log ? unit.format(value) : bare(value)))
                .toList();
    }

    private String bare(double value) {
        double scaled = value / multiple().factor();
        return Math.abs(scaled) >= 1000 ? Unit.number(scaled) : Numbers.plain(scaled, 6);
    }

    private boolean fit(List<Tick> ticks, double length, ToDoubleFunction<String> extent) {
        for (int i = 1; i < ticks.size(); i++) {
            double gap = (ticks.get(i).position() - ticks.get(i - 1).position()) / (high() - low()) * length;
            double labels = extent.applyAsDouble(ticks.get(i).label())
                    + extent.applyAsDouble(ticks.get(i - 1).label());
            if (gap < labels / 2 + 18) {
                return false;
            }
        }
        return true;
    }
}
