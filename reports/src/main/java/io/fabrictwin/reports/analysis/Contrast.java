package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StudySummary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One series against the one that it is meant to improve on, wherever both have a time. */
public record Contrast(Series series, Series reference, List<Match> matches) {
    /** Differences below this share of the time count as none. */
    static final double TIE = 0.005;

    public record Match(Reading own, Reading reference) {
        /** Above 1 where the series is the faster. */
        public double speedup() {
            return reference.timeUs() / own.timeUs();
        }

        boolean wins() {
            return speedup() > 1 + TIE;
        }

        boolean loses() {
            return speedup() < 1 - TIE;
        }
    }

    /** The safe series first, and among them the greatest gain or else the greatest loss. */
    public static List<Contrast> all(Results results) {
        Map<Series, List<Reading>> timed = Results.group(
                results.leading().stream().filter(Reading::isTimed).toList(), Reading::series);
        Map<Series, Series> references = references(results, List.copyOf(timed.keySet()));
        Map<Series, Map<List<String>, List<Reading>>> places = new HashMap<>();
        List<Contrast> contrasts = new ArrayList<>();
        references.forEach((series, reference) -> {
            var theirs = places.computeIfAbsent(
                    reference, key -> Results.group(timed.getOrDefault(key, List.of()), Reading::at));
            List<Match> matches = timed.getOrDefault(series, List.of()).stream()
                    .flatMap(own -> theirs.getOrDefault(own.at(), List.of()).stream()
                            .limit(1)
                            .map(other -> new Match(own, other)))
                    .toList();
            if (!matches.isEmpty()) {
                contrasts.add(new Contrast(series, reference, matches));
            }
        });
        Set<Series> faulty = results.readings().stream()
                .filter(reading -> reading.status() != Status.OK)
                .map(Reading::series)
                .collect(Collectors.toSet());
        contrasts.sort(Comparator.comparing((Contrast contrast) -> faulty.contains(contrast.series()))
                .thenComparing(contrast -> !contrast.telling().wins())
                .thenComparingDouble(
                        contrast -> -Math.abs(Math.log(contrast.telling().speedup()))));
        return contrasts;
    }

    /** The greatest gain if there is one, else the greatest loss, else the last point. */
    public Match telling() {
        Match best = Collections.max(matches, Comparator.comparingDouble(Match::speedup));
        if (best.wins()) {
            return best;
        }
        return worst().loses() ? worst() : matches.get(matches.size() - 1);
    }

    Match worst() {
        return Collections.min(matches, Comparator.comparingDouble(Match::speedup));
    }

    /**
     * A series answers to the same arm of an earlier run; failing that, to the first arm that ran under the same
     * conditions with another policy; failing that, to the first arm. Only series that share its points count.
     */
    private static Map<Series, Series> references(Results results, List<Series> timed) {
        Map<String, Set<String>> conditions = new HashMap<>();
        for (StudySummary.Arm arm : results.study().arms()) {
            conditions.put(
                    arm.name(),
                    arm.overrides().stream()
                            .filter(override -> !override.key().startsWith("policy."))
                            .map(override -> override.key() + "=" + override.value())
                            .collect(Collectors.toSet()));
        }
        Map<String, Series> firstOfArm = new HashMap<>();
        Map<List<Object>, Series> firstUnder = new HashMap<>();
        Map<Series, Series> references = new LinkedHashMap<>();
        for (Series series : timed) {
            Series namesake = firstOfArm.putIfAbsent(series.arm(), series);
            Series rival = firstUnder.putIfAbsent(
                    List.of(series.tag(), conditions.getOrDefault(series.arm(), Set.of())), series);
            Series reference = namesake != null ? namesake : rival != null ? rival : timed.get(0);
            if (!reference.equals(series) && !series.tag().equals(Series.BASELINE)) {
                references.put(series, reference);
            }
        }
        return references;
    }
}
