package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names for merged runs, from what differs between them, so that one arm's runs do not blur together. */
public final class RunNames {
    private static final int MOST_KEYS = 2;

    private RunNames() {}

    /** One for each run, in order. */
    static List<String> of(List<Run> runs) {
        List<Run> modelled = runs.stream()
                .filter(run -> Source.of(run.engine()) != Source.MEASURED)
                .toList();
        List<String> keys = differingKeys(modelled);
        boolean renamed =
                modelled.stream().map(run -> run.study().name()).distinct().count() > 1;
        List<String> tags = new ArrayList<>();
        for (Run run : runs) {
            boolean measured = Source.of(run.engine()) == Source.MEASURED;
            String settings = keys.stream()
                    .map(key -> Words.shortKey(key) + " = " + value(run, key).orElse("default"))
                    .collect(Collectors.joining(", "));
            tags.add(measured ? "" : renamed ? run.study().name() : settings);
        }
        Set<List<Object>> seen = new HashSet<>();
        Map<List<String>, StudySummary.Arm> meanings = new HashMap<>();
        for (int i = 0; i < runs.size(); i++) {
            Run run = runs.get(i);
            String tag = tags.get(i);
            List<List<Object>> places = run.points().stream()
                    .map(point -> List.<Object>of(Source.of(run.engine()), tag, point.coordinates()))
                    .toList();
            boolean redefines = Source.of(run.engine()) != Source.MEASURED
                    && run.study().arms().stream()
                            .anyMatch(arm -> !meanings.computeIfAbsent(List.of(tag, arm.name()), name -> arm)
                                    .equals(arm));
            if (redefines || places.stream().anyMatch(seen::contains)) {
                tags.set(i, Words.join(", ", tag, "run " + (i + 1)));
            }
            seen.addAll(places);
        }
        return tags;
    }

    static Optional<String> value(Run run, String key) {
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

    /** Only keys that a user stated: a changed profile is one difference, not fifty. */
    private static List<String> differingKeys(List<Run> runs) {
        Set<String> varied = new HashSet<>(Set.of("name"));
        runs.forEach(run -> varied.addAll(varied(run.study())));
        return runs.stream()
                .flatMap(run -> run.study().parameters().stream())
                .filter(parameter ->
                        parameter.basis() == Basis.STATED && parameter.source().isEmpty())
                .map(StudySummary.Parameter::key)
                .distinct()
                .filter(key -> !varied.contains(key))
                .filter(key ->
                        runs.stream().map(run -> value(run, key)).distinct().count() > 1)
                .limit(MOST_KEYS)
                .toList();
    }
}
