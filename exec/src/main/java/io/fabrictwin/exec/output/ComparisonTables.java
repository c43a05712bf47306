package io.fabrictwin.exec.output;

import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.validation.compare.ComparedPoint;
import io.fabrictwin.validation.compare.Comparison;
import io.fabrictwin.validation.compare.Interval;
import io.fabrictwin.validation.fit.CalibrationSummary;
import io.fabrictwin.validation.fit.JointFit;
import io.fabrictwin.validation.inventory.ImportedProfile;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.refit.Refitted;
import io.fabrictwin.validation.refit.Scorecard;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measurements, comparisons and calibrations as the terminal shows them. */
public final class ComparisonTables {
    private static final int MOST_ROWS = 200;
    private static final int MOST_REMARKS = 10;

    private ComparisonTables() {}

    public static List<String> imported(Measurements measurements) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("arm", "test", "ranks", "size", "time (us)", "algbw (GB/s)", "busbw (GB/s)", "status"));
        for (Measurement measurement : first(measurements.rows(), MOST_ROWS)) {
            Row row = measurement.row();
            table.add(List.of(
                    measurement.arm().equals(Measurement.DEFAULT_ARM) ? "" : measurement.arm(),
                    row.find(Column.text("workload.op"))
                            .or(() -> row.find(Measurement.KIND))
                            .orElse(""),
                    row.find(Columns.RANKS).map(String::valueOf).orElse(""),
                    row.find(Columns.BYTES).map(Size::format).orElse(""),
                    micros(row.find(Columns.TIME_US).orElse(null)),
                    row.find(Columns.GB_PER_S)
                            .map(rate -> Numbers.fixed(rate, 2))
                            .orElse(""),
                    row.find(Columns.BUS_GB_PER_S)
                            .map(rate -> Numbers.fixed(rate, 2))
                            .orElse(""),
                    measurement.status().toString()));
        }
        return withRest(aligned(table, 2, 6), measurements.rows().size() - MOST_ROWS, "rows are in results.csv");
    }

    public static List<String> imported(ImportedProfile profile) {
        List<String> lines = new ArrayList<>(List.of("The nearest profile is " + profile.base() + ".", ""));
        if (!profile.values().isEmpty()) {
            lines.addAll(values("laid over it", profile.values()));
            lines.add("");
        }
        lines.addAll(values("the files do not say", profile.unstated()));
        return lines;
    }

    private static List<String> values(String heading, List<ImportedProfile.Value> values) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of(heading, "value", "from"));
        values.forEach(value -> table.add(List.of(value.key(), value.text(), value.source())));
        return aligned(table, 1, 1);
    }

    public static List<String> points(Comparison comparison) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of(
                "series",
                "size",
                "measured (us)",
                "simulated (us)",
                "95% interval",
                "error (%)",
                "role",
                "bottleneck",
                "status",
                "extrapolated"));
        boolean oneSeries = comparison.points().stream()
                        .map(ComparedPoint::series)
                        .distinct()
                        .count()
                == 1;
        for (ComparedPoint point : first(comparison.points(), MOST_ROWS)) {
            Interval interval = point.interval();
            OptionalDouble error = point.errorPercent();
            table.add(List.of(
                    oneSeries ? "" : point.series(),
                    point.bytes() > 0 ? Size.format(point.bytes()) : "",
                    micros(point.measuredUs()),
                    micros(point.simulatedUs()),
                    interval == null ? "" : micros(interval.low()) + " to " + micros(interval.high()),
                    error.isPresent() ? String.format(Locale.ROOT, "%+.1f", error.getAsDouble()) : "",
                    point.role().toString(),
                    point.bottleneck(),
                    status(point),
                    point.extrapolated()));
        }
        return withRest(aligned(table, 1, 5), comparison.points().size() - MOST_ROWS, "rows are in validation.csv");
    }

    private static String status(ComparedPoint point) {
        if (!point.statusesAgree()) {
            return "measured " + point.measuredStatus() + ", simulated " + point.simulatedStatus();
        }
        return point.measuredStatus() == Status.OK ? "" : point.measuredStatus().toString();
    }

    public static List<String> reversals(Comparison comparison) {
        List<String> reversals = comparison.ranking().reversals();
        return withRest(
                first(reversals, MOST_REMARKS), reversals.size() - MOST_REMARKS, "pairs are in validation.json");
    }

    public static List<String> calibration(CalibrationSummary summary) {
        List<String> lines = new ArrayList<>();
        if (!summary.fitted().isEmpty()) {
            lines.addAll(fitted(summary.fitted()));
            lines.add("");
        }
        if (!summary.undetermined().isEmpty()) {
            List<List<String>> table = new ArrayList<>();
            table.add(List.of("not determined", "stays at", "because"));
            summary.undetermined().forEach(each -> table.add(List.of(each.key(), each.value(), each.reason())));
            lines.addAll(aligned(table, 1, 1));
            lines.add("");
        }
        lines.add("Before the fit, " + summary.before().describe() + ".");
        lines.add("After the fit, " + summary.after().describe() + ".");
        lines.add(summary.describeHoldOut());
        List<String> outliers = summary.outliers().stream()
                .map(outlier -> "Left out as an outlier: " + outlier)
                .toList();
        lines.addAll(withRest(
                first(outliers, MOST_REMARKS), outliers.size() - MOST_REMARKS, "outliers are in validation.json"));
        return lines;
    }

    public static List<String> refit(String profile, Refitted refitted) {
        List<String> lines = new ArrayList<>();
        if (!refitted.fitted().isEmpty()) {
            lines.addAll(fitted(refitted.fitted()));
            lines.add("");
        }
        List<List<String>> table = new ArrayList<>();
        table.add(List.of(profile, "points", "median (%)", "worst (%)", "role", "limit", "verdict"));
        refitted.figures()
                .forEach(figure -> table.add(List.of(
                        figure.name(),
                        String.valueOf(figure.errors().points()),
                        Numbers.fixed(figure.errors().medianPercent(), 1),
                        Numbers.fixed(figure.errors().worstPercent(), 1),
                        figure.role(),
                        figure.limit(),
                        figure.limit().isEmpty() ? "" : figure.kept() ? "kept" : "missed")));
        if (!refitted.figures().isEmpty()) {
            lines.addAll(aligned(table, 1, 3));
            lines.add("");
        }
        return lines;
    }

    public static List<String> shared(List<JointFit.Value> values) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("profile", "key", "start", "fitted", "rows that it moves"));
        values.forEach(value -> table.add(List.of(
                value.parameter().file(),
                value.parameter().key(),
                value.parameter().start().text(),
                value.text(),
                String.valueOf(value.rows().size()))));
        return Stream.concat(aligned(table, 2, 4).stream(), Stream.of("")).toList();
    }

    /** Median errors in percent. */
    public static List<String> scorecard(Scorecard card) {
        Function<OptionalDouble, String> percent =
                error -> error.isPresent() ? Numbers.fixed(error.getAsDouble(), 1) + "%" : "";
        List<List<String>> table = new ArrayList<>();
        table.add(List.of(
                card.title(), "points", "from 256 MiB", "alpha-beta", "below", "alpha-beta", "in their interval"));
        card.lines()
                .forEach(line -> table.add(List.of(
                        line.name(),
                        String.valueOf(line.points()),
                        percent.apply(line.twin().large()),
                        percent.apply(line.baseline().large()),
                        percent.apply(line.twin().small()),
                        percent.apply(line.baseline().small()),
                        line.covered().isPresent()
                                ? String.valueOf(line.covered().getAsInt())
                                : "")));
        return Stream.concat(aligned(table, 1, 6).stream(), Stream.of("")).toList();
    }

    private static List<String> fitted(List<CalibrationSummary.Fitted> fitted) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("fitted", "from", "to", "95% interval"));
        fitted.forEach(
                each -> table.add(List.of(each.key(), each.start(), each.value(), each.low() + " to " + each.high())));
        return aligned(table, 1, 2);
    }

    /** Leaves out empty columns. Those from {@code firstNumber} to {@code lastNumber} are set to the right. */
    private static List<String> aligned(List<List<String>> table, int firstNumber, int lastNumber) {
        List<Integer> filled = IntStream.range(0, table.get(0).size())
                .filter(column ->
                        table.stream().skip(1).anyMatch(row -> !row.get(column).isEmpty()))
                .boxed()
                .toList();
        return ResultTable.align(
                table.stream()
                        .map(row -> filled.stream().map(row::get).toList())
                        .toList(),
                column -> filled.get(column) >= firstNumber && filled.get(column) <= lastNumber);
    }

    private static <T> List<T> first(List<T> all, int most) {
        return all.subList(0, Math.min(most, all.size()));
    }

    private static List<String> withRest(List<String> lines, int more, String where) {
        return more > 0
                ? Stream.concat(lines.stream(), Stream.of(more + " more " + where))
                        .toList()
                : lines;
    }

    private static String micros(@Nullable Double value) {
        return value == null ? "" : Numbers.fixed(value, value < 10 ? 3 : value < 100 ? 2 : value < 100_000 ? 1 : 0);
    }
}
