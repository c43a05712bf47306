package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.result.Telemetry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One row of a run, placed among the others.
 *
 * @param at its cell in each of the results' dimensions; empty where it has none
 */
public record Reading(Run run, PointResult point, Row row, Source source, Series series, List<String> at) {
    public Status status() {
        return row.find(Columns.STATUS).orElse(Status.OK);
    }

    public boolean isTimed() {
        return Metric.TIME.of(row).orElse(0) > 0;
    }

    public double timeUs() {
        return Metric.TIME.of(row).orElseThrow();
    }

    public String bottleneck() {
        return row.find(Columns.BOTTLENECK).orElse("");
    }

    /** Each cause's share of the critical path; empty for a row that was not simulated to its end. */
    public Map<String, Double> criticalPath() {
        List<Row> jobs = point.outcome().rows();
        Map<String, Double> shares = new LinkedHashMap<>();
        telemetry().criticalPath().stream()
                .filter(part -> isTimed()
                        && part.job() < jobs.size()
                        && jobs.get(part.job()).find(Columns.JOB).equals(row.find(Columns.JOB)))
                .forEach(part -> shares.put(part.cause(), part.share()));
        return shares;
    }

    /** A key's value at this point: from the sweep, the arm or the study. */
    public Optional<String> setting(String key) {
        return row.find(Columns.swept(key))
                .or(() -> run.study().arms().stream()
                        .filter(arm -> arm.name().equals(series.arm()))
                        .flatMap(arm -> arm.overrides().stream())
                        .filter(own -> own.key().equals(key))
                        .map(StudySummary.Parameter::value)
                        .findFirst())
                .or(() -> RunNames.value(run, key));
    }

    public Telemetry telemetry() {
        return point.outcome().telemetry();
    }
}
