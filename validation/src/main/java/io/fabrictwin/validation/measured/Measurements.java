package io.fabrictwin.validation.measured;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.HeapGuard;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.workload.trace.Recording;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What some measured files hold.
 *
 * @param notes what each file told and what it did not, a sentence each
 * @param warnings reasons to distrust or miss some rows
 */
public record Measurements(List<Measurement> rows, List<String> notes, List<String> warnings) {
    public static final String ENGINE = "imported";

    /** Each file may be a log, a table, or a folder that holds a results.csv. */
    public static Measurements read(List<Path> files) {
        List<Measurement> rows = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        for (Path named : files) {
            Path file = Files.isRegularFile(named.resolve("results.csv")) ? named.resolve("results.csv") : named;
            if (seen.add(file.toAbsolutePath().normalize())) {
                Measurements one = Recording.holdsTraces(file)
                        ? WorkMeter.part(seen.size() - 1, files.size(), () -> ofTraces(file))
                        : HeapGuard.reading(file, () -> parse(TextFiles.read(file, Limits.DATA_BYTES), file));
                rows.addAll(one.rows);
                notes.addAll(one.notes);
                warnings.addAll(one.warnings);
            }
        }
        return new Measurements(rows, notes, warnings);
    }

    private static Measurements ofTraces(Path path) {
        Sink sink = new Sink(path);
        TraceTimes.read(path, sink);
        return sink.finish();
    }

    /** @param file names the text in messages; it need not exist */
    public static Measurements parse(String text, Path file) {
        Sink sink = new Sink(file);
        if (text.contains("<system version=") && text.stripLeading().startsWith("<")) {
            throw sink.at(0)
                    .error(
                            "this is a topology, and holds no measurements; make a profile of it with import --save PROFILE");
        }
        if (!NcclTestsJson.read(text, sink)
                && !RcclReportLog.readArray(text, sink)
                && (MoeBenchmarkLog.hasMoriTable(text) || !MeasuredTable.read(text, sink))) {
            LogScanner.read(text, sink);
        }
        return sink.finish();
    }

    /** The rows as a run, with the keys that they state as its sweep. */
    public Run asRun(String name, String command) {
        List<PointResult> points = rows.stream()
                .map(measurement -> new PointResult(
                        Row.EMPTY.with(Columns.ARM, measurement.arm()).with(Row.ofCells(measurement.keyCells())),
                        measurement.origin().toString(),
                        new Outcome(List.of(measurement.row()), List.of(), List.of(), Telemetry.NONE, List.of())))
                .toList();
        return Run.of(
                ENGINE, command, new StudySummary(name, "", List.of(), arms(points), sweep(points)), warnings, points);
    }

    /** The arms of points that no study laid out. */
    public static List<StudySummary.Arm> arms(List<PointResult> points) {
        return points.stream()
                .map(point -> point.coordinates().get(Columns.ARM))
                .distinct()
                .map(arm -> new StudySummary.Arm(arm, List.of()))
                .toList();
    }

    /** Each key among such points' coordinates, with the values that it takes. */
    public static List<StudySummary.Axis> sweep(List<PointResult> points) {
        Map<String, Set<String>> values = new LinkedHashMap<>();
        points.forEach(point -> point.coordinates().cells().forEach((column, cell) -> values.computeIfAbsent(
                        column, unused -> new LinkedHashSet<>())
                .add(cell)));
        return values.entrySet().stream()
                .filter(entry -> Measurement.isKey(entry.getKey()))
                .map(entry -> axis(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static StudySummary.Axis axis(String column, Set<String> cells) {
        String key = Measurement.keyOf(column);
        ValueType.Shape shape = Catalog.builtIn().declarations(key).stream()
                .map(declared -> declared.type().shape())
                .findFirst()
                .orElse(ValueType.Shape.TEXT);
        return new StudySummary.Axis(key, shape, List.copyOf(cells));
    }
}
