package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.measured.Measurements;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Measured rows, each with its point of a study.
 *
 * @param name the study's
 * @param notes what was taken from the logs, assumed or skipped, a sentence each
 * @param warnings reasons to distrust or miss some rows
 */
public record Pairing(String name, List<MeasuredPoint> rows, List<String> notes, List<String> warnings) {
    /** What a row states wins over the study, which gives the rest. */
    public static Pairing of(Study study, Measurements measurements, Selection selection) {
        return new Pairer(study, measurements, selection).pair();
    }

    /** Each point once. */
    public List<Point> points() {
        return rows.stream().map(MeasuredPoint::point).distinct().toList();
    }

    /** The rows of each sweep of sizes. */
    public Collection<List<MeasuredPoint>> sweeps() {
        return rows.stream()
                .collect(Collectors.groupingBy(MeasuredPoint::sweep, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** The names of the measured files. */
    public List<String> sources() {
        return rows.stream().map(row -> row.measurement().fileName()).distinct().toList();
    }

    /** The same rows, with keys changed at every point. */
    public Pairing with(List<Setting> overrides) {
        Map<Point, Point> changed =
                points().stream().collect(Collectors.toMap(point -> point, point -> point.with(overrides)));
        return withRows(rows.stream()
                .map(row -> row.with(Objects.requireNonNull(changed.get(row.point()))))
                .toList());
    }

    public Pairing withRows(List<MeasuredPoint> others) {
        return new Pairing(name, others, notes, warnings);
    }

    public Pairing withWarnings(List<String> more) {
        return new Pairing(
                name,
                rows,
                notes,
                Stream.concat(warnings.stream(), more.stream()).toList());
    }
}
