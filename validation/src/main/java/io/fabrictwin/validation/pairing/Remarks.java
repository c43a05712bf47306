package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.measured.Measurements;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Collects notes and warnings, each once, and counts the rows that are left out. */
final class Remarks {
    private final Set<String> notes;
    private final Set<String> warnings;
    private final Map<Omission, Integer> omitted = new LinkedHashMap<>();
    private final Map<String, LongSummaryStatistics> sizes = new LinkedHashMap<>();

    private record Omission(String file, String reason, boolean unasked) {
        String describe(int rows) {
            return file + ": " + rows + (rows == 1 ? " row is" : " rows are") + " left out " + reason;
        }
    }

    Remarks(Measurements measurements) {
        notes = new LinkedHashSet<>(measurements.notes());
        warnings = new LinkedHashSet<>(measurements.warnings());
    }

    void note(Measurement row, String clause) {
        notes.add(row.origin().source() + ": " + clause + ".");
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    /** A warning that may hold for many sizes of a file, which are then named together. */
    void count(Measurement row, String clause) {
        sizes.computeIfAbsent(row.origin().source() + ": " + clause, unused -> new LongSummaryStatistics())
                .accept(row.row().find(Columns.BYTES).orElse(0L));
    }

    /** @param reason follows "3 rows are left out" */
    void skip(Measurement row, String reason) {
        omitted.merge(new Omission(row.origin().source(), reason, false), 1, Integer::sum);
    }

    /** As {@link #skip}, where the user would miss the row. */
    void lose(Measurement row, String reason) {
        omitted.merge(new Omission(row.origin().source(), reason, true), 1, Integer::sum);
    }

    Pairing finish(String name, List<MeasuredPoint> rows) {
        if (rows.isEmpty()) {
            throw new BadInputException(omitted.entrySet().stream()
                            .map(entry -> entry.getKey().describe(entry.getValue()) + "; ")
                            .collect(Collectors.joining())
                    + "no measured row remains. Select more rows, or give another file");
        }
        sizes.forEach((warning, at) -> warnings.add(warning + " (" + Size.format(at.getMin())
                + (at.getCount() == 1 ? "" : " to " + Size.format(at.getMax()) + ", " + at.getCount() + " sizes")
                + ")"));
        omitted.forEach((omission, count) -> {
            if (omission.unasked()) {
                warnings.add(omission.describe(count));
            } else {
                notes.add(omission.describe(count) + ".");
            }
        });
        return new Pairing(name, rows, List.copyOf(notes), List.copyOf(warnings));
    }
}
