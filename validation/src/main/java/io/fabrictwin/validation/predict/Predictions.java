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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Evaluates a point, and says how far its times can be trusted.
 *
 * <p>An interval joins the scatter of the measurements about the fit, at that size, with the effect of the fitted
 * parameters' errors. That effect takes one more simulation, with all of them a standard error slower at once, which can
 * only overstate it. The interval does not cover a mechanism that the measurements never exercised.
 */
public final class Predictions {
    /** A larger point is not simulated twice, and takes the most that the errors moved any fitted point. */
    private static final int MOST_RANKS_TO_REPEAT = 64;

    private Predictions() {}

    /** As {@link Point#evaluate}. On a calibrated profile, rows gain their interval and any mark of extrapolation. */
    public static PointResult evaluate(Point point, Engine engine) {
        PointResult result = point.evaluate(engine);
        List<List<Evidence>> files =
                point.profile().calibrations().stream().map(EvidenceYaml::read).toList();
        List<Row> rows = result.outcome().rows();
        if (files.isEmpty()
                || rows.stream().allMatch(row -> row.find(Columns.TIME_US).isEmpty())) {
            return result;
        }
        String workload = Evidence.workloadOf(point);
        List<Evidence> fits = fitsTo(workload, files);
        if (fits.isEmpty()) {
            // Nothing says how far off another workload is, and an interval would claim to.
            return withRows(
                    result,
                    rows.stream()
                            .map(row -> row.with(Columns.EXTRAPOLATED, "workload not measured"))
                            .toList());
        }
        int nodes = point.plan().cluster().nodes();
        boolean repeats = point.plan().ranks() <= MOST_RANKS_TO_REPEAT;
        List<Setting> errors = files.stream()
                .flatMap(List::stream)
                .flatMap(fit -> slower(point, fit))
                .toList();
        List<Row> slower = repeats && !errors.isEmpty()
                ? engine.evaluate(point.with(errors).plan()).rows()
                : rows;
        List<Row> bounded = new ArrayList<>();
        for (int job = 0; job < rows.size(); job++) {
            Row row = rows.get(job);
            double time = row.find(Columns.TIME_US).orElse(0.0);
            if (time == 0) {
                bounded.add(row);
                continue;
            }
            Evidence fit = fits.stream()
                    .min(Comparator.comparingInt(
                            each -> each.extrapolations(row, nodes).size()))
                    .orElseThrow();
            double shift =
                    repeats ? Math.log(slower.get(job).find(Columns.TIME_US).orElse(time) / time) : fit.shift();
            double factor = Math.exp(fit.halfWidth(row.find(Columns.BYTES).orElse(0L), shift));
            bounded.add(row.with(Columns.TIME_US_LOW, time / factor)
                    .with(Columns.TIME_US_HIGH, time * factor)
                    .with(Columns.EXTRAPOLATED, String.join("; ", fit.extrapolations(row, nodes))));
        }
        return withRows(result, bounded);
    }

    private static PointResult withRows(PointResult result, List<Row> rows) {
        return new PointResult(
                result.coordinates(), result.label(), result.outcome().withRows(rows));
    }

    /** The fits to this workload in the topmost file that has any, the latest first. */
    private static List<Evidence> fitsTo(String workload, List<List<Evidence>> files) {
        List<Evidence> fits = new ArrayList<>();
        for (int file = files.size() - 1; file >= 0 && fits.isEmpty(); file--) {
            files.get(file).stream()
                    .filter(fit -> fit.workloads().contains(workload))
                    .forEach(fit -> fits.add(0, fit));
        }
        return fits;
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
