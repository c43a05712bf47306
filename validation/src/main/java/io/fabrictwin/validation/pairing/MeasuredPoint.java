package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.workload.collective.Collective;
import io.fabrictwin.validation.measured.Measurement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A measured row and the point that simulates it. Rows that repeat a measurement share one point.
 *
 * @param keys the cells that tell the point apart
 * @param series what the points of one curve share, in a user's words
 */
public record MeasuredPoint(Measurement measurement, Point point, Row keys, String series) {
    /** 0 where no size applies. */
    public long bytes() {
        return measurement
                .row()
                .find(Columns.BYTES)
                .or(() -> facts().find(Columns.BYTES))
                .orElse(0L);
    }

    /** A row with only a bandwidth takes its size from the study. */
    public Optional<Double> timeUs() {
        Row row = measurement.row();
        return row.find(Columns.TIME_US)
                .or(() -> row.find(Columns.GB_PER_S).filter(rate -> bytes() > 0).map(rate -> bytes() / rate / 1e3));
    }

    public boolean isCollective() {
        return facts().find(Collective.ALGORITHM).isPresent()
                && facts().find(Collective.CHANNELS).isPresent();
    }

    /** The cells of its job that are known without simulating. */
    public Row facts() {
        return ownRow(point.plan().jobs().stream().map(Job::facts).toList());
    }

    /** What the rows of one sweep of sizes share: a log, or an arm of a table, at one scale. */
    public List<Object> sweep() {
        return List.of(measurement.source(), keys.with(Columns.BYTES, 0L));
    }

    public MeasuredPoint with(Point other) {
        return new MeasuredPoint(measurement, other, keys, series);
    }

    /** Of a point's rows, one for each job, the one that was measured. */
    public Row ownRow(List<Row> rows) {
        if (rows.size() == 1) {
            return rows.get(0);
        }
        String job = keys.find(Columns.JOB).orElse("");
        return rows.stream()
                .filter(row -> row.find(Columns.JOB).orElse("").equalsIgnoreCase(job))
                .findFirst()
                .orElseThrow(() -> measurement
                        .origin()
                        .error("the study runs several workloads at once; name this row's in a job column: "
                                + rows.stream()
                                        .map(row -> row.find(Columns.JOB).orElse(""))
                                        .collect(Collectors.joining(", "))));
    }
}
