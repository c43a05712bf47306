package io.fabrictwin.model.study;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster, a workload and rival policies. Its points are the arms times every combination of the sweep. Immutable. */
@Api({"load", "parse", "with", "onlyArms", "name", "arms", "points", "warnings"})
public final class Study {
    private final StudyFile written;
    private final Catalog catalog;
    private final Map<String, Profile> profiles = new ConcurrentHashMap<>();
    private @Nullable List<Point> points;

    private Study(StudyFile written, Catalog catalog) {
        this.written = written;
        this.catalog = catalog;
    }

    /** @param extra workloads of the caller's own, which the study may then name */
    public static Study load(Path file, Workload... extra) {
        return parse(TextFiles.read(file, Limits.YAML_BYTES), file, extra);
    }

    /** @param file names the study in errors and anchors its relative paths; it need not exist */
    public static Study parse(String yaml, Path file, Workload... extra) {
        Catalog catalog = Catalog.builtIn();
        for (Workload workload : extra) {
            catalog = catalog.with(workload);
        }
        return new Study(StudyFile.parse(yaml, file, catalog), catalog);
    }

    /** This study with {@code KEY=VALUE} assignments, as {@code --set} applies them. */
    public Study with(String... assignments) {
        StudyFile changed = written;
        for (String assignment : assignments) {
            changed = changed.with(assignment, catalog);
        }
        return new Study(changed, catalog);
    }

    /** This study with only the named arms; with no names, all of them. */
    public Study onlyArms(List<String> names) {
        return names.isEmpty() ? this : new Study(written.onlyArms(names), catalog);
    }

    public String name() {
        String stem = String.valueOf(written.file().getFileName()).replaceFirst("(?i)\\.(ya?ml|json)$", "");
        return settings(Stream.concat(written.base().stream(), written.forced().stream())
                        .toList())
                .find(Catalog.NAME)
                .orElse(stem);
    }

    public Path file() {
        return written.file();
    }

    public Catalog catalog() {
        return catalog;
    }

    public List<String> arms() {
        return written.arms().stream().map(StudyFile.Arm::name).toList();
    }

    public List<String> sweptKeys() {
        return written.sweep().stream().map(StudyFile.Axis::key).toList();
    }

    /** Arm by arm, with the last swept key changing fastest. */
    public synchronized List<Point> points() {
        if (points == null) {
            List<List<Setting>> combinations = combinations();
            points = written.arms().stream()
                    .flatMap(arm -> combinations.stream()
                            .map(swept -> new Point(
                                    this,
                                    arm.name(),
                                    Stream.of(written.base(), arm.overrides(), written.forced())
                                            .flatMap(List::stream)
                                            .toList(),
                                    swept)))
                    .toList();
        }
        return points;
    }

    private List<List<Setting>> combinations() {
        double count = written.arms().size();
        for (StudyFile.Axis axis : written.sweep()) {
            count *= axis.values().size();
            if (count > Limits.SWEEP_POINTS) {
                throw axis.values()
                        .get(0)
                        .origin()
                        .error("with " + axis.key() + " the sweep is past the limit of "
                                + Numbers.grouped(Limits.SWEEP_POINTS)
                                + " points; list fewer values, or split the study");
            }
        }
        List<List<Setting>> combinations = List.of(List.of());
        for (StudyFile.Axis axis : written.sweep()) {
            combinations = combinations.stream()
                    .flatMap(earlier -> axis.values().stream()
                            .map(value -> Stream.concat(earlier.stream(), Stream.of(Setting.stated(axis.key(), value)))
                                    .toList()))
                    .toList();
        }
        return combinations;
    }

    /** Compiles every point, so that bad input is refused before any work, and lists settings that do nothing. */
    public List<String> warnings() {
        return StudyReview.warnings(this, written);
    }

    public StudySummary summary() {
        return StudyReview.summary(this, written);
    }

    Settings settings(List<Setting> layers) {
        return new Settings(
                layers,
                written.file().resolveSibling(""),
                Origin.of(written.file().toString()));
    }

    Profile profile(Settings stated) {
        return profiles.computeIfAbsent(
                stated.find(Catalog.PROFILE).orElse(""), name -> Profiles.of(stated, catalog, 0));
    }
}
