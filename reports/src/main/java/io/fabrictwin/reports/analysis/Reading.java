package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import java.util.List;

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

    public Telemetry telemetry() {
        return point.outcome().telemetry();
    }
}
