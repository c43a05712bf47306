package io.fabrictwin.exec.explore;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Run;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The column of results.csv that a search makes as small as it can. */
public record Objective(String column) {
    /** Takes the name in any letter case, and refuses one that holds no numbers in this run. */
    public static Objective among(Run run, String typed) {
        List<String> numeric = run.points().stream()
                .flatMap(point -> point.outcome().rows().stream())
                .flatMap(row -> row.cells().entrySet().stream())
                .filter(cell -> cell.getValue().matches("-?\\d+(\\.\\d+)?"))
                .map(Map.Entry::getKey)
                .distinct()
                .toList();
        return new Objective(Stream.concat(numeric.stream(), Stream.of(Columns.TIME_US.name()))
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new BadInputException("--minimize " + typed
                        + ": these results have no such column of numbers; choose one of "
                        + String.join(", ", numeric) + Spelling.hint(typed, numeric))));
    }

    /** The worst of the point's rows; infinite where it has none, as after a hang. */
    double of(PointResult point) {
        return point.outcome().rows().stream()
                .mapToDouble(row -> row.find(Column.number(column)).orElse(Double.POSITIVE_INFINITY))
                .max()
                .orElse(Double.POSITIVE_INFINITY);
    }

    /** Ties go to the faster point, then to less memory, then to fewer doorbells. */
    Comparator<PointResult> order() {
        Comparator<PointResult> order = Comparator.comparingDouble(this::of);
        for (Column<?> next : List.of(Columns.TIME_US, Columns.PEAK_MEMORY_BYTES, Columns.DOORBELLS)) {
            order = order.thenComparingDouble(new Objective(next.name())::of);
        }
        return order;
    }
}
