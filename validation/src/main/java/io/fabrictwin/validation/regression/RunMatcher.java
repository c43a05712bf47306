package io.fabrictwin.validation.regression;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.measured.Measurements;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sets two runs side by side, and decides how much change each point is allowed. */
public final class RunMatcher {
    public static final int TOLERANCE_PERCENT = 5;

    /** The share of comparisons of two healthy runs in which noise may pass for a regression. */
    private static final double RISK = 0.02;

    /** Noise excuses no more than this many tolerances, so that a wild log cannot hide a real loss. */
    private static final double MOST_TOLERANCES = 3;

    /** Small sizes are often much noisier than large ones, so noise is also read within this many sizes of a point. */
    private static final int NEARBY = 6;

    /** A point is also judged together with this many neighbours on each side. */
    private static final int NEIGHBOURS = 2;

    private RunMatcher() {}

    /** @param names both files, in errors */
    public static RunChange match(Measurements before, Measurements after, double tolerancePercent, String names) {
        if (Math.max(before.rows().size(), after.rows().size()) > Limits.SWEEP_POINTS) {
            throw new BadInputException(names + ": a run is past the limit of " + Numbers.grouped(Limits.SWEEP_POINTS)
                    + " rows to compare; split it");
        }
        RunSide earlier = new RunSide(before);
        RunSide later = new RunSide(after);
        earlier.variesAlone(later).or(() -> later.variesAlone(earlier)).ifPresent(column -> {
            throw new BadInputException(names + ": one run has several values of " + column
                    + ", and the other does not say which it has; add that column, or compare one value at a time");
        });
        List<PointChange> points = points(earlier, later, tolerancePercent);
        List<String> differences = earlier.differences(later);
        if (points.stream()
                .noneMatch(point -> point.isTimedTwice()
                        || point.verdict() == PointChange.Verdict.FAILS
                        || point.verdict() == PointChange.Verdict.SAME)) {
            throw new BadInputException(names + ": the runs have no point in common"
                    + (differences.isEmpty() ? "" : ", since " + String.join("; ", differences))
                    + "; give two runs of one benchmark");
        }
        List<List<PointChange>> curves = RunChange.curves(points);
        Scatter noise = Scatter.of(curves.stream().map(RunMatcher::logRatios).toList());
        double reach = noise.reach(points.size(), RISK / 2);
        double deviations = new Scatter(1, 2 * NEARBY - 1).reach(points.size(), RISK / 2);
        Map<Row, PointChange> judged = new HashMap<>();
        curves.forEach(curve -> allowances(curve, reach, deviations).forEach(point -> judged.put(point.keys(), point)));
        return new RunChange(
                points.stream()
                        .map(point -> judged.getOrDefault(point.keys(), point))
                        .toList(),
                tolerancePercent,
                noise,
                differences);
    }

    private static List<PointChange> points(RunSide earlier, RunSide later, double tolerancePercent) {
        List<String> identity = earlier.identity(later);
        Map<Row, List<Measurement>> before = earlier.byPoint(identity);
        Map<Row, List<Measurement>> after = later.byPoint(identity);
        List<String> naming = identity.stream()
                .filter(column ->
                        !column.equals(Columns.BYTES.name()) && (earlier.varies(column) || later.varies(column)))
                .toList();
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .map(keys -> new PointChange(
                        keys,
                        series(keys, naming),
                        new Repeated(before.getOrDefault(keys, List.of())),
                        new Repeated(after.getOrDefault(keys, List.of())),
                        tolerancePercent))
                .collect(Collectors.groupingBy(PointChange::series, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(curve -> curve.stream().sorted(Comparator.comparingLong(PointChange::bytes)))
                .toList();
    }

    private static String series(Row keys, List<String> naming) {
        return naming.stream()
                .flatMap(column -> keys.find(Column.text(column)).stream()
                        .map(cell -> column.equals(Columns.ARM.name()) || Character.isLetter(cell.charAt(0))
                                ? cell
                                : column.substring(column.lastIndexOf('.') + 1) + "=" + cell))
                .collect(Collectors.joining(", "));
    }

    private static double[] logRatios(List<PointChange> curve) {
        return curve.stream().mapToDouble(PointChange::logRatio).toArray();
    }

    /** Noise is no excuse where a point's neighbours moved the same way, by more than noise moves their mean. */
    private static List<PointChange> allowances(List<PointChange> curve, double overall, double localDeviations) {
        double[] ratios = logRatios(curve);
        List<PointChange> judged = new ArrayList<>();
        for (int i = 0; i < ratios.length; i++) {
            PointChange point = curve.get(i);
            int from = Math.max(0, Math.min(i - NEARBY, ratios.length - 2 * NEARBY - 1));
            Scatter local = Scatter.of(
                    List.of(Arrays.copyOfRange(ratios, from, Math.min(ratios.length, from + 2 * NEARBY + 1))));
            double reach =
                    ratios.length > 2 * NEARBY ? Math.min(overall, local.deviation() * localDeviations) : overall;
            DoubleSummaryStatistics near = Arrays.stream(
                            ratios, Math.max(0, i - NEIGHBOURS), Math.min(ratios.length, i + NEIGHBOURS + 1))
                    .summaryStatistics();
            boolean together = Math.signum(ratios[i]) * near.getAverage() > reach / Math.sqrt((double) near.getCount());
            double noise = 100
                    * Math.max(
                            together ? 0 : Math.expm1(reach),
                            point.before().spread() + point.after().spread());
            double tolerance = point.allowedPercent();
            judged.add(point.allowing(Math.max(tolerance, Math.min(noise, MOST_TOLERANCES * tolerance))));
        }
        return judged;
    }
}
