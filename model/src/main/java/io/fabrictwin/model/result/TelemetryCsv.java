package io.fabrictwin.model.result;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** telemetry.csv: every point's counters, each row led by the point's arm and swept keys. They are stored nowhere else. */
public final class TelemetryCsv {
    public static final String FILE = "telemetry.csv";

    private TelemetryCsv() {}

    /** Goes point by point, since a large sweep's counters do not fit in memory at once. */
    public static void write(Run run, Appendable out) throws IOException {
        Set<String> columns = new LinkedHashSet<>(run.keyColumns());
        Telemetry.COLUMNS.forEach(column -> columns.add(column.name()));
        // Queues, pauses and losses have columns only in a run that met some.
        run.points().stream()
                .flatMap(point -> counters(point).stream())
                .forEach(row -> columns.addAll(row.cells().keySet()));
        ResultsCsv.print(columns, out);
        String[] names = columns.toArray(String[]::new);
        String[] cells = new String[names.length];
        // The printer appends a cell in pieces, and a writer would lock for each.
        StringBuilder lines = new StringBuilder();
        for (PointResult point : run.points()) {
            lines.setLength(0);
            for (Row row : counters(point)) {
                for (int i = 0; i < names.length; i++) {
                    cells[i] = row.cells()
                            .getOrDefault(names[i], point.coordinates().cells().getOrDefault(names[i], ""));
                }
                ResultsCsv.print(Arrays.asList(cells), lines);
            }
            out.append(lines);
        }
    }

    private static List<Row> counters(PointResult point) {
        return point.outcome().telemetry().counters();
    }

    /** The run with the file's counters put back. */
    static Run restore(Run run, Path file) {
        Map<Row, List<Row>> byPoint = new HashMap<>();
        Set<String> keys = Set.copyOf(run.keyColumns());
        try (CSVParser table = CSVParser.parse(
                TextFiles.read(file, Limits.DATA_BYTES),
                CSVFormat.DEFAULT.builder().setHeader().get())) {
            if (!table.getHeaderNames().contains(Telemetry.RESOURCE.name())) {
                throw new IllegalArgumentException("its header is not as the twin wrote it");
            }
            for (CSVRecord line : table) {
                Map<Boolean, Map<String, String>> parts = line.toMap().entrySet().stream()
                        .collect(Collectors.partitioningBy(
                                cell -> keys.contains(cell.getKey()),
                                Collectors.toMap(Map.Entry::getKey, cell -> ResultsCsv.unguard(cell.getValue()))));
                Row counter = Row.ofCells(parts.getOrDefault(false, Map.of()));
                // Reading each cell now turns a damaged one into an error that names this file.
                Telemetry.COLUMNS.forEach(counter::find);
                byPoint.computeIfAbsent(Row.ofCells(parts.getOrDefault(true, Map.of())), point -> new ArrayList<>())
                        .add(counter);
            }
        } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
            throw new BadInputException(
                    file + ": this table is damaged (" + e.getMessage() + "); remove it, or run the study again", e);
        }
        return run.withTelemetry(point ->
                point.outcome().telemetry().withCounters(byPoint.getOrDefault(point.coordinates(), List.of())));
    }
}
