package io.fabrictwin.model.result;

import io.fabrictwin.model.Api;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an engine found for one plan.
 *
 * @param rows one for each job
 * @param notes bounds, assumptions and caveats, a sentence each
 * @param samples the rows of samples.csv, from a run on devices
 */
@Api({"status", "findings", "notes"})
public record Outcome(
        List<Row> rows, List<Finding> findings, List<String> notes, Telemetry telemetry, List<Row> samples) {
    public Status status() {
        return rows.stream()
                .map(row -> row.find(Columns.STATUS).orElse(Status.OK))
                .reduce(Status.OK, Status::worse);
    }

    public Outcome withRows(List<Row> rows) {
        return new Outcome(rows, findings, notes, telemetry, samples);
    }

    public Outcome withNotes(List<String> more) {
        return new Outcome(
                rows,
                findings,
                Stream.concat(notes.stream(), more.stream()).distinct().toList(),
                telemetry,
                samples);
    }
}
