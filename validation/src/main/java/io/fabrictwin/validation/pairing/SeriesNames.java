package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.validation.measured.Measurement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Names each row's curve by what sets it apart: its arm, its file, and the keys that vary in that file. */
final class SeriesNames {
    private final Map<String, Map<String, Set<String>>> cellsByFile = new LinkedHashMap<>();
    private final boolean namesClash;

    SeriesNames(List<Measurement> rows) {
        for (Measurement row : rows) {
            Map<String, Set<String>> cells = cellsByFile.computeIfAbsent(row.source(), file -> new HashMap<>());
            traits(row).forEach((column, cell) -> cells.computeIfAbsent(column, unused -> new HashSet<>())
                    .add(cell));
        }
        namesClash = rows.stream().map(Measurement::fileName).distinct().count() < cellsByFile.size();
    }

    private static Map<String, String> traits(Measurement row) {
        Map<String, String> traits = new LinkedHashMap<>(row.keyCells());
        traits.remove(Columns.BYTES.name());
        row.row().find(Columns.JOB).ifPresent(job -> traits.put(Columns.JOB.name(), job));
        if (!traits.containsKey(Cluster.NODES.name())) {
            row.row().find(Columns.RANKS).ifPresent(ranks -> traits.put(Columns.RANKS.name(), ranks.toString()));
        }
        return traits;
    }

    String of(Measurement row, String arm) {
        List<String> parts = new ArrayList<>();
        String file = namesClash ? row.source() : row.fileName().replaceFirst("\\.\\w{1,5}$", "");
        if (!arm.equals(Measurement.DEFAULT_ARM)) {
            parts.add(arm);
        }
        if (cellsByFile.size() > 1) {
            parts.add(file);
        }
        Map<String, Set<String>> cells = cellsByFile.getOrDefault(row.source(), Map.of());
        traits(row).forEach((column, cell) -> {
            if (cells.getOrDefault(column, Set.of()).size() > 1) {
                parts.add(
                        Character.isLetter(cell.charAt(0))
                                ? cell
                                : column.substring(column.lastIndexOf('.') + 1) + "=" + cell);
            }
        });
        return parts.isEmpty() ? file : String.join(", ", parts);
    }
}
