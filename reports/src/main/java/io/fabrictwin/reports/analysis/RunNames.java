package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.reports.text.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names for merged runs, from what differs between them, so that one arm's runs do not blur together. */
public final class RunNames {
    private RunNames() {}

    /**
     * @param tag tells a run from the others that have its arms; empty when nothing must
     * @param partner of a measured run, the tag of the one simulation that it is set against
     */
    record Name(String tag, String partner) {}

    /** One for each run, in order. */
    static List<Name> of(List<Run> runs) {
        List<Run> modelled = runs.stream().filter(run -> !isMeasured(run)).toList();
        List<String> keys = statedDifferences(modelled);
        boolean renamed =
                modelled.stream().map(run -> run.study().name()).distinct().count() > 1;
        IdentityHashMap<Run, Name> names = new IdentityHashMap<>();
        Set<List<Object>> seen = new HashSet<>();
        Map<List<String>, StudySummary.Arm> meanings = new HashMap<>();
        for (Run run : Stream.concat(modelled.stream(), runs.stream().filter(RunNames::isMeasured))
                .toList()) {
            String settings = keys.stream()
                    .map(key ->
                            Words.shortKey(key, keys) + " = " + value(run, key).orElse("default"))
                    .collect(Collectors.joining(", "));
            String tag = isMeasured(run)
                    ? nearest(run, modelled).map(names::get).map(Name::tag).orElse("")
                    : renamed ? run.study().name() : settings;
            List<List<Object>> places = run.points().stream()
                    .map(point -> List.<Object>of(Source.of(run.engine()), tag, point.coordinates()))
                    .toList();
            boolean redefines = !isMeasured(run)
                    && run.study().arms().stream()
                            .anyMatch(arm -> !meanings.computeIfAbsent(List.of(tag, arm.name()), name -> arm)
                                    .equals(arm));
            int number = 1
                    + IntStream.range(0, runs.size())
                            .filter(i -> runs.get(i) == run)
                            .findFirst()
                            .orElseThrow();
            names.put(
                    run,
                    new Name(
                            redefines || places.stream().anyMatch(seen::contains)
                                    ? Words.join(", ", tag, "run " + number)
                                    : tag,
                            tag));
            seen.addAll(places);
        }
        return runs.stream().map(run -> Objects.requireNonNull(names.get(run))).toList();
    }

    private static boolean isMeasured(Run run) {
        return Source.of(run.engine()) == Source.MEASURED;
    }

    /** A table was measured on one cluster, and does not say which of the simulations that is. */
    private static Optional<Run> nearest(Run measured, List<Run> modelled) {
        return modelled.stream()
                .filter(run -> Source.of(run.engine()) == Source.SIMULATED)
                .min(Comparator.comparingDouble(run -> distance(measured, run)));
    }

    private static double distance(Run measured, Run simulated) {
        Function<Row, List<Object>> place = row -> List.of(row.find(Columns.ARM), row.find(Columns.BYTES));
        Map<List<Object>, List<Row>> rows = simulated.rows().stream()
                .filter(row -> Metric.TIME.of(row).isPresent())
                .collect(Collectors.groupingBy(place));
        return measured.rows().stream()
                .filter(row -> Metric.TIME.of(row).isPresent())
                .flatMapToDouble(row -> rows.getOrDefault(place.apply(row), List.of()).stream()
                        .mapToDouble(
                                own -> Math.abs(Math.log(Metric.TIME.of(own).orElseThrow()
                                        / Metric.TIME.of(row).orElseThrow())))
                        .min()
                        .stream())
                .average()
                .orElse(Double.POSITIVE_INFINITY);
    }

    public static Optional<String> value(Run run, String key) {
        return run.study().parameters().stream()
                .filter(parameter -> parameter.key().equals(key))
                .map(StudySummary.Parameter::value)
                .findFirst();
    }

    /** The keys that are swept, or that an arm sets. */
    public static Set<String> varied(StudySummary study) {
        return Stream.concat(
                        study.sweep().stream().map(StudySummary.Axis::key),
                        study.arms().stream()
                                .flatMap(arm -> arm.overrides().stream())
                                .map(StudySummary.Parameter::key))
                .collect(Collectors.toSet());
    }

    /** Every key that some runs hold fixed at different values, whether the study or the profile gave them. */
    public static List<String> differences(List<Run> runs) {
        Set<String> varied = new HashSet<>(Set.of(Catalog.NAME.name()));
        runs.forEach(run -> varied.addAll(varied(run.study())));
        return runs.stream()
                .flatMap(run -> run.study().parameters().stream())
                .map(StudySummary.Parameter::key)
                .distinct()
                .filter(key -> !varied.contains(key))
                .filter(key -> runs.stream()
                                        .flatMap(run -> value(run, key).stream())
                                        .distinct()
                                        .count()
                                > 1
                        || (isStated(key, runs)
                                && runs.stream().anyMatch(run -> value(run, key).isEmpty())))
                .toList();
    }

    /** Another profile is one difference, not fifty. The same profile's file may have been edited, though. */
    static List<String> statedDifferences(List<Run> runs) {
        List<String> all = differences(runs);
        String profile = Catalog.PROFILE.name();
        boolean several = all.contains(profile)
                || runs.stream().anyMatch(run -> varied(run.study()).contains(profile));
        return several ? all.stream().filter(key -> isStated(key, runs)).toList() : all;
    }

    private static boolean isStated(String key, List<Run> runs) {
        return runs.stream()
                .flatMap(run -> run.study().parameters().stream())
                .anyMatch(parameter -> parameter.key().equals(key)
                        && parameter.basis() == Basis.STATED
                        && parameter.source().isEmpty());
    }
}
