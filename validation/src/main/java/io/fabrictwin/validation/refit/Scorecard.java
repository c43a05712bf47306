package io.fabrictwin.validation.refit;

import io.fabrictwin.validation.compare.ErrorSummary;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.predict.ModelError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Median errors of some groups of collectives, below and from 256 MiB. */
public record Scorecard(String title, List<Line> lines) {
    /**
     * Errors are in percent, and absent where a group has no such rows.
     *
     * @param covered how many of the points lie in their 95% interval; absent where none was worked out
     */
    public record Line(String name, int points, Medians twin, Medians baseline, OptionalInt covered) {}

    public record Medians(OptionalDouble small, OptionalDouble large) {
        static final Medians NONE = new Medians(OptionalDouble.empty(), OptionalDouble.empty());

        static Medians of(List<MeasuredPoint> rows, ToDoubleFunction<MeasuredPoint> residual) {
            Function<Boolean, OptionalDouble> of = large -> median(rows.stream()
                    .filter(row -> (row.bytes() >= ModelError.LARGE) == large)
                    .mapToDouble(row -> 100 * Math.expm1(residual.applyAsDouble(row))));
            return new Medians(of.apply(false), of.apply(true));
        }

        static Medians over(List<Medians> groups) {
            return new Medians(
                    median(groups.stream().flatMapToDouble(group -> group.small.stream())),
                    median(groups.stream().flatMapToDouble(group -> group.large.stream())));
        }

        private static OptionalDouble median(DoubleStream errors) {
            return ErrorSummary.of(errors).stream()
                    .mapToDouble(ErrorSummary::medianPercent)
                    .findFirst();
        }
    }

    static Scorecard byFamily(String title, List<MeasuredPoint> rows, double[] residuals) {
        ToDoubleFunction<MeasuredPoint> residual = lookUp(rows, residuals);
        List<Line> lines = new ArrayList<>();
        grouped(rows, PublishedTable::family)
                .forEach((family, own) -> lines.add(
                        new Line(family, own.size(), Medians.of(own, residual), Medians.NONE, OptionalInt.empty())));
        return new Scorecard(title, lines).withMedian();
    }

    Scorecard withMedian() {
        Line median = new Line(
                "median family",
                lines.stream().mapToInt(Line::points).sum(),
                Medians.over(lines.stream().map(Line::twin).toList()),
                Medians.over(lines.stream().map(Line::baseline).toList()),
                lines.stream().flatMapToInt(line -> line.covered.stream()).reduce(Integer::sum));
        return new Scorecard(
                title, Stream.concat(lines.stream(), Stream.of(median)).toList());
    }

    static ToDoubleFunction<MeasuredPoint> lookUp(List<MeasuredPoint> rows, double[] residuals) {
        Map<MeasuredPoint, Double> all = new HashMap<>();
        IntStream.range(0, residuals.length).forEach(row -> all.put(rows.get(row), residuals[row]));
        return row -> Objects.requireNonNull(all.get(row));
    }

    static Map<String, List<MeasuredPoint>> grouped(List<MeasuredPoint> rows, Function<MeasuredPoint, String> name) {
        return rows.stream().collect(Collectors.groupingBy(name, LinkedHashMap::new, Collectors.toList()));
    }
}
