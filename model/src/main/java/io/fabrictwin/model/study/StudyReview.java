package io.fabrictwin.model.study;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.result.StudySummary.Parameter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What can be said of a study as a whole: which of its settings do nothing, and what it resolves to. */
final class StudyReview {
    private StudyReview() {}

    static List<String> warnings(Study study, StudyFile written) {
        Map<String, Setting> stated = new LinkedHashMap<>();
        Set<String> effective = new HashSet<>(List.of(Catalog.NAME.name(), Catalog.PROFILE.name()));
        Set<String> doubts = new LinkedHashSet<>();
        Set<Setting> reviewed = new HashSet<>();
        Set<Row> seen = new HashSet<>();
        List<Point> points = study.points();
        for (int i = 0; i < points.size(); i++) {
            Point point = points.get(i);
            effective.addAll(WorkMeter.part(i, points.size(), () -> compiled(point, study))
                    .effective());
            for (Setting setting : point.settings().all()) {
                if (reviewed.add(setting)) {
                    doubt(setting, study.catalog()).ifPresent(doubts::add);
                    if (!setting.inherited()) {
                        stated.putIfAbsent(setting.key(), setting);
                    }
                }
            }
            if (!seen.add(point.coordinates())) {
                throw Origin.of(written.file().toString())
                        .error("the sweep gives the point '" + point.label() + "' twice; list each value once");
            }
        }
        List<String> warnings = new ArrayList<>(doubts);
        stated.values().stream()
                .filter(setting ->
                        !effective.contains(setting.key()) && !study.catalog().is(setting.key(), Key.Purpose.RETIRED))
                .forEach(setting -> warnings.add(idle(setting, study.catalog())));
        for (StudyFile.Arm arm : written.arms()) {
            arm.overrides().stream()
                    .filter(setting -> written.sweep().stream()
                            .anyMatch(axis -> axis.key().equals(setting.key())
                                    && axis.values().get(0).origin().line() > 0))
                    .forEach(setting -> warnings.add(setting.value().origin() + ": arm '" + arm.name() + "' sets "
                            + setting.key() + ", but the sweep over that key wins"));
        }
        return warnings;
    }

    /** A refusal names its point, unless the first and the last point both get it. */
    private static Compilation compiled(Point point, Study study) {
        try {
            return point.compiled();
        } catch (BadInputException refusal) {
            List<Point> all = study.points();
            if (point == all.get(0) && (all.size() == 1 || getsToo(all.get(all.size() - 1), refusal))) {
                throw refusal;
            }
            throw new BadInputException(refusal.getMessage() + " (at the point '" + point.label() + "')", refusal);
        }
    }

    private static boolean getsToo(Point point, BadInputException refusal) {
        try {
            point.compiled();
            return false;
        } catch (BadInputException own) {
            return Objects.equals(own.getMessage(), refusal.getMessage());
        }
    }

    /** A profile's values are looked at too, since a stored calibration may hold a retired key. */
    private static Optional<String> doubt(Setting setting, Catalog catalog) {
        return catalog.declarations(setting.key()).stream()
                .flatMap(key -> key.purpose() == Key.Purpose.RETIRED
                        ? Stream.of(key.doc())
                        : key.type().doubt().apply(setting.value()).stream()
                                .map(question -> setting.value().text() + " " + question))
                .findFirst()
                .map(remark -> setting.value().origin() + ": " + setting.key() + ": " + remark);
    }

    private static String idle(Setting setting, Catalog catalog) {
        String start = setting.value().origin() + ": " + setting.key();
        if (catalog.declarations(setting.key()).isEmpty()) {
            List<String> variables = catalog.names().stream()
                    .filter(name -> name.startsWith("env."))
                    .toList();
            return start + " is not modelled, so it has no effect (the nearest that is: "
                    + Spelling.nearest(setting.key(), variables).orElse("none") + ")";
        }
        return start + " has no effect on this workload with these settings";
    }

    static StudySummary summary(Study study, StudyFile written) {
        Map<String, Parameter> parameters = new TreeMap<>();
        Set<String> arms = new HashSet<>();
        Set<String> varied = new HashSet<>(study.sweptKeys());
        // Arms can use different parameters, as generic IB alone uses its efficiency.
        study.points().stream().filter(point -> arms.add(point.arm())).forEach(point -> point.parameters()
                .forEach(parameter -> parameters.putIfAbsent(parameter.key(), parameter)));
        Set<String> forced = written.forced().stream().map(Setting::key).collect(Collectors.toSet());
        List<StudySummary.Arm> overrides = written.arms().stream()
                .map(arm -> new StudySummary.Arm(
                        arm.name(),
                        arm.overrides().stream()
                                .filter(setting -> !varied.contains(setting.key()) && !forced.contains(setting.key()))
                                .map(Point::parameter)
                                .toList()))
                .toList();
        Point first = study.points().get(0);
        List<StudySummary.Axis> sweep = written.sweep().stream()
                .map(axis -> new StudySummary.Axis(
                        axis.key(),
                        first.key(axis.key()).map(key -> key.type().shape()).orElse(ValueType.Shape.TEXT),
                        axis.values().stream().map(Node::text).toList()))
                .toList();
        return new StudySummary(study.name(), written.question(), List.copyOf(parameters.values()), overrides, sweep);
    }
}
