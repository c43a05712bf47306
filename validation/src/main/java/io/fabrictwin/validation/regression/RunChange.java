package io.fabrictwin.validation.regression;

import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.units.Numbers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a later run differs from an earlier one.
 *
 * @param points curve by curve, and by size within each
 * @param noise of the logarithm of the ratio of the two times
 * @param settings those that each run holds fixed, and that differ between them
 */
public record RunChange(List<PointChange> points, double tolerancePercent, Scatter noise, List<String> settings) {
    public static final String FILE = "comparison.csv";

    private static final Column<Double> BEFORE = Column.number("before_time_us");
    private static final Column<Double> AFTER = Column.number("after_time_us");
    private static final Column<Double> CHANGE = Column.number("change_percent");
    private static final Column<Double> ALLOWED = Column.number("allowed_percent");
    private static final Column<String> VERDICT = Column.text("verdict");
    private static final Column<String> BEFORE_STATUS = Column.text("before_status");
    private static final Column<String> AFTER_STATUS = Column.text("after_status");

    public List<PointChange> with(PointChange.Verdict verdict) {
        return points.stream().filter(point -> point.verdict() == verdict).toList();
    }

    public boolean regresses() {
        return points.stream().anyMatch(point -> point.verdict().isRegression());
    }

    /** The points that have both times, a list for each curve. */
    public List<List<PointChange>> curves() {
        return curves(points);
    }

    static List<List<PointChange>> curves(List<PointChange> points) {
        return List.copyOf(points.stream()
                .filter(PointChange::isTimedTwice)
                .collect(Collectors.groupingBy(PointChange::series, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** The conclusions, the headline first. */
    public List<String> sentences() {
        List<String> sentences = new ArrayList<>();
        List<PointChange> failing = with(PointChange.Verdict.FAILS);
        if (!failing.isEmpty()) {
            sentences.add("The later run fails at " + share(failing) + " that did better before, first at "
                    + failing.get(0).label() + " (" + failing.get(0).after().status() + ").");
        }
        List<PointChange> slower = with(PointChange.Verdict.SLOWER);
        sentences.add(
                slower.isEmpty()
                        ? "No point is slower by more than " + Numbers.plain(tolerancePercent, 6) + "%"
                                + (isNoisy() ? " and its noise." : ".")
                        : "The later run is slower at " + share(slower) + most(slower));
        List<PointChange> faster = with(PointChange.Verdict.FASTER);
        if (!faster.isEmpty()) {
            sentences.add("It is faster at " + share(faster) + most(faster));
        }
        List<PointChange> missing = with(PointChange.Verdict.MISSING);
        if (!missing.isEmpty()) {
            sentences.add("The later run lacks " + share(missing) + ", first "
                    + missing.get(0).label() + ". It may have been cut short.");
        }
        if (isNoisy()) {
            sentences.add(
                    "The runs are noisy, so up to " + Numbers.fixed(mostAllowed(), 1) + "% is allowed at a point.");
        }
        settings.forEach(setting -> sentences.add("The files say that " + setting + "."));
        return sentences;
    }

    private double mostAllowed() {
        return points.stream().mapToDouble(PointChange::allowedPercent).max().orElse(0);
    }

    private boolean isNoisy() {
        return mostAllowed() > tolerancePercent;
    }

    private String share(List<PointChange> some) {
        return Numbers.grouped(some.size()) + " of " + Numbers.grouped(points.size())
                + (points.size() == 1 ? " point" : " points");
    }

    private static String most(List<PointChange> some) {
        PointChange most = Collections.max(some, Comparator.comparingDouble(point -> Math.abs(point.logRatio())));
        return ", by up to " + Numbers.fixed(Math.abs(most.changePercent()), 1) + "% of the time (" + most.label()
                + ").";
    }

    public List<String> columns() {
        return Stream.concat(
                        points.stream().flatMap(point -> point.keys().cells().keySet().stream()),
                        Stream.<Column<?>>of(
                                        Columns.BYTES,
                                        BEFORE,
                                        AFTER,
                                        CHANGE,
                                        ALLOWED,
                                        VERDICT,
                                        BEFORE_STATUS,
                                        AFTER_STATUS)
                                .map(Column::name))
                .distinct()
                .toList();
    }

    /** Those of comparison.csv. */
    public List<Row> rows() {
        return points.stream()
                .map(point -> {
                    Row row = point.keys()
                            .with(VERDICT, point.verdict().toString())
                            .with(cells(point.before(), BEFORE, BEFORE_STATUS))
                            .with(cells(point.after(), AFTER, AFTER_STATUS));
                    return point.isTimedTwice()
                            ? row.with(CHANGE, point.changePercent()).with(ALLOWED, point.allowedPercent())
                            : row;
                })
                .toList();
    }

    private static Row cells(Repeated side, Column<Double> time, Column<String> status) {
        Row row = side.rows().isEmpty()
                ? Row.EMPTY
                : Row.EMPTY.with(status, side.status().toString());
        return side.timeUs().isPresent() ? row.with(time, side.timeUs().getAsDouble()) : row;
    }
}
