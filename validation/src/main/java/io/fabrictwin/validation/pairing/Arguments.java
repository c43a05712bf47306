package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.measured.Measurement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What {@code --set} means for a key that measured rows state too. Where a file's rows differ in it, it selects among
 * them. Where they do not, the file wins, since it says what really ran.
 */
final class Arguments {
    private final Map<String, Set<String>> asked = new HashMap<>();
    private final Set<List<String>> varied = new HashSet<>();
    private final Remarks remarks;

    Arguments(Study study, List<Measurement> rows, Remarks remarks) {
        this.remarks = remarks;
        Point first = study.points().get(0);
        for (Setting setting : first.settings().all()) {
            if (Cells.isArgument(setting)) {
                asked.put(
                        setting.key(),
                        study.sweptKeys().contains(setting.key())
                                ? study.points().stream()
                                        .flatMap(point ->
                                                point.coordinates().find(Columns.swept(setting.key())).stream())
                                        .collect(Collectors.toSet())
                                : Set.of(Cells.of(setting, first)));
            }
        }
        Map<List<String>, String> firstCell = new HashMap<>();
        rows.forEach(row -> row.keyCells().forEach((column, cell) -> {
            List<String> place = List.of(row.origin().source(), Measurement.keyOf(column));
            if (!firstCell.computeIfAbsent(place, unused -> cell).equals(cell)) {
                varied.add(place);
            }
        }));
    }

    boolean admit(Measurement row, List<Setting> stated, Point point) {
        for (Setting setting : stated) {
            Set<String> cells = asked.get(setting.key());
            if (cells == null || cells.contains(Cells.of(setting, point))) {
                continue;
            }
            if (varied.contains(List.of(row.origin().source(), setting.key()))) {
                remarks.skip(row, "by --set " + setting.key());
                return false;
            }
            remarks.warn(row.origin().source() + ": the file gives " + setting.key() + "="
                    + setting.value().text() + ", which wins over --set");
        }
        return true;
    }

    /** Warns of each that no point reads. */
    void review(List<Point> points) {
        Set<String> idle = new TreeSet<>(asked.keySet());
        idle.removeIf(key -> !key.matches("(cluster|policy|env)\\..*") || key.equals(Catalog.PROFILE.name()));
        for (Iterator<Point> each = points.iterator(); each.hasNext() && !idle.isEmpty(); ) {
            each.next()
                    .keysUsed()
                    .forEach(
                            key -> idle.removeIf(name -> name.equals(key.name()) || name.startsWith(key.name() + ".")));
        }
        idle.forEach(key -> remarks.warn("--set " + key + " has no effect on the measured points"));
    }
}
