package io.fabrictwin.exec.output;

import io.fabrictwin.model.plan.Attachment;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.model.result.StepColumns;
import io.fabrictwin.model.result.TelemetryCsv;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.reports.Report;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes a run's tables, its record and its report. */
public final class Publisher {
    private Publisher() {}

    /** @param more writes any further files of the command's own */
    public static void publish(Run run, OutputFolder folder, OutputFolder.Contents more) {
        publish(run, Report.of(List.of(run)), folder, more);
    }

    /** With a report that holds more than the run. */
    public static void publish(Run run, Report report, OutputFolder folder, OutputFolder.Contents more) {
        folder.write(staging -> {
            tables(run, staging);
            report.writeExtras(run, staging);
            more.writeTo(staging);
            if (folder.isDrawing()) {
                report.write(staging);
            }
        });
    }

    /** results.csv and run.json, with telemetry.csv, samples.csv and calls.csv where the run has such rows. */
    public static void tables(Run run, Path staging) throws IOException {
        try (Writer out = Files.newBufferedWriter(staging.resolve("results.csv"))) {
            ResultsCsv.write(run, out);
        }
        try (Writer out = Files.newBufferedWriter(staging.resolve(RunJson.FILE))) {
            RunJson.write(run, out);
        }
        if (run.points().stream()
                .anyMatch(point -> !point.outcome().telemetry().counters().isEmpty())) {
            try (Writer out = Files.newBufferedWriter(staging.resolve(TelemetryCsv.FILE))) {
                TelemetryCsv.write(run, out);
            }
        }
        table(run, Outcome::samples, staging.resolve("samples.csv"));
        table(run, outcome -> outcome.telemetry().calls(), staging.resolve(StepColumns.CALLS_FILE));
    }

    private static void table(Run run, Function<Outcome, List<Row>> ofPoint, Path file) throws IOException {
        List<Row> rows = run.points().stream()
                .flatMap(point -> ofPoint.apply(point.outcome()).stream().map(point.coordinates()::with))
                .toList();
        if (!rows.isEmpty()) {
            try (Writer out = Files.newBufferedWriter(file)) {
                ResultsCsv.write(run.keyColumns(), rows, out);
            }
        }
    }

    /** The tables that workloads offer, such as transfers.csv, each row led by its point's arm and swept keys. */
    public static void attachments(List<Point> points, Path staging) throws IOException {
        Map<String, List<Point>> offering = new TreeMap<>();
        points.forEach(point -> point.plan().attachments().stream()
                .map(Attachment::fileName)
                .distinct()
                .forEach(name ->
                        offering.computeIfAbsent(name, key -> new ArrayList<>()).add(point)));
        for (Map.Entry<String, List<Point>> file : offering.entrySet()) {
            Stream<Row> rows = file.getValue().stream().flatMap(point -> {
                Row coordinates = point.coordinates();
                return point.plan().attachments().stream()
                        .filter(table -> table.fileName().equals(file.getKey()))
                        .flatMap(table -> table.rows().get())
                        .map(coordinates::with);
            });
            try (Writer out = Files.newBufferedWriter(staging.resolve(file.getKey()))) {
                ResultsCsv.write(rows, out);
            }
        }
    }
}
