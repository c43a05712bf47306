package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.measured.Measurement;
import java.util.Collection;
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
    private final Map<String, Collection<Setting>> asked = new HashMap<>();
    private final Map<Key<?>, Set<String>> askedCells = new HashMap<>();
    private final Set<List<String>> varied = new HashSet<>();
    private final Remarks remarks;

    Arguments(Study study, List<Measurement> rows, Remarks remarks) {
        this.remarks = remarks;
        for (Setting setting : study.points().get(0).settings().all()) {
            if (Cells.isArgument(setting)) {
                asked.put(setting.key(), Cells.values(study, setting.key()));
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
            if (!asked.containsKey(setting.key()) || isAsked(setting, point)) {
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

    /** Workloads differ in what they take for a key such as the op, so the row's own reads the arguments. */
    private boolean isAsked(Setting stated, Point point) {
        Key<?> key = point.key(stated.key()).orElseGet(() -> Key.of(stated.key(), Types.TEXT, ""));
        return askedCells
                .computeIfAbsent(key, unused -> asked.getOrDefault(stated.key(), List.of()).stream()
                        .map(setting -> key.cell(setting.value()))
                        .collect(Collectors.toSet()))
                .contains(key.cell(stated.value()));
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
