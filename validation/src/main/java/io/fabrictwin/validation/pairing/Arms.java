package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.measured.Measurement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the arm that a measured row belongs to. */
final class Arms {
    private final Map<String, Point> firstPoints = new LinkedHashMap<>();
    private final List<String> chosen;

    Arms(Study study, List<String> asked) {
        study.points().forEach(point -> firstPoints.putIfAbsent(point.arm(), point));
        chosen = study.onlyArms(asked).arms();
    }

    /** The arm's first point; empty if the arm was not asked for. */
    Optional<Point> of(Measurement row) {
        String name = row.arm();
        List<String> known = List.copyOf(firstPoints.keySet());
        Optional<String> named = known.contains(name)
                ? Optional.of(name)
                : known.stream().filter(name::equalsIgnoreCase).findFirst();
        if (named.isPresent()) {
            return named.filter(chosen::contains).map(firstPoints::get);
        }
        if (!name.equals(Measurement.DEFAULT_ARM)) {
            throw row.origin()
                    .error(
                            known.equals(List.of(Measurement.DEFAULT_ARM))
                                    ? "this row is of the arm '" + name + "'; give a study that has that arm"
                                    : "the study has no arm '" + name + "'; its arms are " + String.join(", ", known)
                                            + Spelling.hint(name, known));
        }
        List<Point> candidates = firstPoints.values().stream()
                .filter(point -> chosen.contains(point.arm()))
                .toList();
        if (candidates.size() == 1 || candidates.stream().allMatch(point -> isOtherWorkload(row, point))) {
            return Optional.of(candidates.get(0));
        }
        List<Point> agreeing =
                candidates.stream().filter(point -> agrees(row, point)).toList();
        if (agreeing.size() != 1) {
            throw row.origin()
                    .error("this row could be of any arm (" + String.join(", ", chosen)
                            + "); name the one that ran with --arm, or add an arm column");
        }
        return Optional.of(agreeing.get(0));
    }

    /** Whether the row measures another kind of workload than the study has, as perftest beside a study of GIN. */
    static boolean isOtherWorkload(Measurement row, Point point) {
        return row.row()
                .find(Measurement.KIND)
                .flatMap(kind -> point.settings()
                        .setting(Measurement.KIND.name())
                        .map(own -> !Cells.of(own, point).equalsIgnoreCase(kind)))
                .orElse(false);
    }

    private boolean agrees(Measurement row, Point point) {
        Settings own = point.settings();
        return Cells.settings(row, point).stream()
                .filter(stated -> differsBetweenArms(stated.key()))
                .allMatch(stated -> own.setting(stated.key())
                        .filter(setting -> Cells.of(setting, point).equalsIgnoreCase(Cells.of(stated, point)))
                        .isPresent());
    }

    private boolean differsBetweenArms(String key) {
        return firstPoints.values().stream()
                        .map(point -> point.settings().setting(key).map(setting -> setting.value()
                                .text()))
                        .distinct()
                        .count()
                > 1;
    }
}
