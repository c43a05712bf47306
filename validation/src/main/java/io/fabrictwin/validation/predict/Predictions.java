package io.fabrictwin.validation.predict;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Profile;
import io.fabrictwin.model.study.Profiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Evaluates a point, and says how far its times can be trusted.
 *
 * <p>An interval joins the scatter of the measurements about the fit, at that size, with the effect of the fitted
 * parameters' errors, which takes one more simulation with all of them a standard error slower at once. Beyond the
 * measurements it adds the {@link ModelError}. That is known only for collectives, so another workload on hardware that
 * was not measured gets no interval.
 */
public final class Predictions {
    /** Marks of rows that get no interval. */
    public static final String OTHER_WORKLOAD = "workload not measured";

    public static final String OTHER_CLUSTER = "cluster not measured";
    public static final String ONE_MEASUREMENT = "fitted to one measurement";

    /** A larger point is not simulated twice, and takes the most that the errors moved any fitted point. */
    private static final int MOST_RANKS_TO_REPEAT = 64;

    private Predictions() {}

    /** As {@link Point#evaluate}. On a calibrated profile, rows gain their interval and any mark of extrapolation. */
    public static PointResult evaluate(Point point, Engine engine) {
        PointResult result = point.evaluate(engine);
        List<Row> rows = result.outcome().rows();
        if (point.profile().calibrations().isEmpty()
                || rows.stream().allMatch(row -> row.find(Columns.TIME_US).isEmpty())) {
            return result;
        }
        String workload = Evidence.workloadOf(point);
        for (Profile profile = point.profile(); profile != null; profile = profile.base()) {
            List<Evidence> fits = profile.ownCalibrations().stream()
                    .flatMap(section -> EvidenceYaml.read(section).stream())
                    .filter(fit -> fit.workloads().contains(workload))
                    .toList();
            if (!fits.isEmpty()) {
                return withRows(result, bounded(point, rows, profile, fits, engine));
            }
        }
        // Nothing says how far off another workload is, and an interval would claim to.
        return withRows(result, marked(rows, OTHER_WORKLOAD));
    }

    private static List<Row> marked(List<Row> rows, String mark) {
        return rows.stream().map(row -> row.with(Columns.EXTRAPOLATED, mark)).toList();
    }

    private static List<Row> bounded(
            Point point, List<Row> rows, Profile measured, List<Evidence> fits, Engine engine) {
        Optional<String> departure = Departures.of(point, measured, fits);
        Optional<String> op = Evidence.opOf(point);
        if (departure.isPresent() && op.isEmpty()) {
            return marked(rows, departure.get());
        }
        int nodes = point.plan().cluster().nodes();
        if (fits.stream().noneMatch(Evidence::hasRowsToSpare)) {
            return marked(rows, ONE_MEASUREMENT).stream()
                    .map(row -> fits.stream()
                            .filter(fit -> departure.isEmpty()
                                    && fit.arms().contains(point.arm())
                                    && fit.extrapolations(row, nodes).isEmpty())
                            .findFirst()
                            .map(fit -> row.with(Columns.FITTED_TO, String.join(", ", fit.sources())))
                            .orElse(row))
                    .toList();
        }
        // A built-in profile describes a make of cluster, and the user's is another of that make.
        boolean elsewhere = op.isPresent() && (departure.isPresent() || Profiles.isBuiltIn(measured.name()));
        boolean repeats = !elsewhere && point.plan().ranks() <= MOST_RANKS_TO_REPEAT;
        List<Setting> errors = fits.stream().flatMap(fit -> slower(point, fit)).toList();
        List<Row> slower = repeats && !errors.isEmpty()
                ? point.with(errors).evaluate(engine).outcome().rows()
                : rows;
        List<Row> bounded = new ArrayList<>();
        for (int job = 0; job < rows.size(); job++) {
            Row row = rows.get(job);
            double time = row.find(Columns.TIME_US).orElse(0.0);
            if (time == 0) {
                bounded.add(row);
                continue;
            }
            Evidence fit = Collections.min(fits, Comparator.comparingInt(each -> each.extrapolations(row, nodes)
                    .size()));
            Optional<String> otherOp = op.filter(
                            name -> !fit.ops().isEmpty() && !fit.ops().contains(name))
                    .map(name -> name + " not measured");
            long bytes = row.find(Columns.BYTES).orElse(0L);
            double shift =
                    repeats ? Math.log(slower.get(job).find(Columns.TIME_US).orElse(time) / time) : fit.shift();
            ModelError.Spread spread = fit.spread(
                    ModelError.builtIn(),
                    ModelError.Regime.of(point, bytes),
                    row,
                    nodes,
                    shift,
                    elsewhere || otherOp.isPresent() || (op.isPresent() && fit.saysNothingOf(bytes, nodes)));
            String marks = Stream.of(departure.stream(), otherOp.stream(), fit.extrapolations(row, nodes).stream())
                    .flatMap(each -> each)
                    .collect(Collectors.joining("; "));
            boolean fitted = marks.isEmpty() && fit.arms().contains(point.arm());
            bounded.add(row.with(Columns.TIME_US_LOW, time * Math.exp(-spread.faster()))
                    .with(Columns.TIME_US_HIGH, time * Math.exp(spread.slower()))
                    .with(Columns.EXTRAPOLATED, marks)
                    .with(Columns.FITTED_TO, fitted ? String.join(", ", fit.sources()) : ""));
        }
        return bounded;
    }

    private static PointResult withRows(PointResult result, List<Row> rows) {
        return new PointResult(
                result.coordinates(), result.label(), result.outcome().withRows(rows));
    }

    /** The fit's parameters that the point reads and that nothing has overridden since, each a standard error slower. */
    private static Stream<Setting> slower(Point point, Evidence fit) {
        Settings settings = point.settings();
        Set<String> used = point.keysUsed().stream().map(Key::name).collect(Collectors.toSet());
        return fit.parameters().stream()
                .filter(estimate -> used.contains(estimate.key()))
                .flatMap(estimate -> settings
                        .setting(estimate.key())
                        .filter(own -> own.value().text().equals(estimate.value()))
                        .map(own -> Setting.stated(
                                estimate.key(),
                                new Node.Scalar(estimate.slower(), own.value().origin())))
                        .stream());
    }
}
