package io.fabrictwin.validation.regression;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.measured.Measurements;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The rows of one run, grouped by the point that they measure. */
final class RunSide {
    /** Runs that differ in one of these did different work, and their times say nothing of each other. */
    private static final Set<String> WORK =
            Set.of(Columns.BYTES.name(), Columns.RANKS.name(), Measurement.KIND.name(), "workload.op");

    private final List<Measurement> rows;
    private final Map<String, Set<String>> values = new LinkedHashMap<>();

    RunSide(Measurements measurements) {
        rows = measurements.rows();
        rows.forEach(row -> traits(row)
                .forEach((column, cell) -> values.computeIfAbsent(column, unused -> new LinkedHashSet<>())
                        .add(cell)));
    }

    private static Map<String, String> traits(Measurement row) {
        Map<String, String> traits = new LinkedHashMap<>();
        traits.put(Columns.ARM.name(), row.arm());
        row.row().find(Columns.JOB).ifPresent(job -> traits.put(Columns.JOB.name(), job));
        traits.putAll(row.keyCells());
        row.row().find(Columns.RANKS).ifPresent(ranks -> traits.put(Columns.RANKS.name(), ranks.toString()));
        return traits;
    }

    /** The columns that name a point in both runs. A setting that each run holds fixed may be the very thing that changed. */
    List<String> identity(RunSide other) {
        return values.keySet().stream()
                .filter(other.values::containsKey)
                .filter(column -> WORK.contains(column) || varies(column) || other.varies(column))
                .toList();
    }

    boolean varies(String column) {
        return values(column).size() > 1;
    }

    private Set<String> values(String column) {
        return values.getOrDefault(column, Set.of());
    }

    /** Rows that only one run tells apart would be mixed into one median. */
    Optional<String> variesAlone(RunSide other) {
        return values.keySet().stream()
                .filter(column -> varies(column) && other.values(column).isEmpty())
                .findFirst();
    }

    /** "ranks is 16 before and 32 after", for each column in which the runs have no value in common. */
    List<String> differences(RunSide after) {
        return values.keySet().stream()
                .filter(column ->
                        !after.values(column).isEmpty() && Collections.disjoint(values(column), after.values(column)))
                .map(column -> column + " is " + some(column) + " before and " + after.some(column) + " after")
                .toList();
    }

    private String some(String column) {
        return values(column).stream()
                .limit(3)
                .collect(Collectors.joining(", ", "", values(column).size() > 3 ? ", ..." : ""));
    }

    /** A size of 0 launches nothing, and is left out. */
    Map<Row, List<Measurement>> byPoint(List<String> identity) {
        return rows.stream()
                .filter(row -> !row.row().find(Columns.BYTES).equals(Optional.of(0L)))
                .collect(Collectors.groupingBy(
                        row -> {
                            Map<String, String> cells = traits(row);
                            cells.keySet().retainAll(identity);
                            return Row.ofCells(cells);
                        },
                        LinkedHashMap::new,
                        Collectors.toList()));
    }
}
