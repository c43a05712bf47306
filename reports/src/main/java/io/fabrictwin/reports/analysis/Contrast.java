package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StudySummary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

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
            List<Match> matches = matches(timed.getOrDefault(series, List.of()), theirs);
            if (!matches.isEmpty()) {
                contrasts.add(new Contrast(series, reference, matches));
            }
        });
        Set<Series> faulty = results.readings().stream()
                .filter(reading -> reading.status() != Status.OK)
                .map(Reading::series)
                .collect(Collectors.toSet());
        boolean paired = Set.copyOf(references.values()).size() > 1;
        contrasts.sort(Comparator.comparing((Contrast contrast) -> faulty.contains(contrast.series()))
                .thenComparing(contrast -> !contrast.telling().wins())
                .thenComparing(contrast -> paired && contrast.changesBackend())
                .thenComparingDouble(
                        contrast -> -Math.abs(Math.log(contrast.telling().speedup()))));
        return contrasts;
    }

    /** It may have no matches. */
    static Contrast between(Results results, Series series, Series reference) {
        Map<Series, List<Reading>> timed = Results.group(
                results.leading().stream().filter(Reading::isTimed).toList(), Reading::series);
        return new Contrast(
                series,
                reference,
                matches(
                        timed.getOrDefault(series, List.of()),
                        Results.group(timed.getOrDefault(reference, List.of()), Reading::at)));
    }

    private static List<Match> matches(List<Reading> own, Map<List<String>, List<Reading>> theirs) {
        return own.stream()
                .flatMap(one -> theirs.getOrDefault(one.at(), List.of()).stream()
                        .limit(1)
                        .map(other -> new Match(one, other)))
                .toList();
    }

    /** "1.1 µs to 1.7 µs", or one value where the least and the most read the same. */
    String span(ToDoubleFunction<Match> measure, DoubleFunction<String> format) {
        DoubleSummaryStatistics range = matches.stream().mapToDouble(measure).summaryStatistics();
        return DoubleStream.of(range.getMin(), range.getMax())
                .mapToObj(format)
                .distinct()
                .collect(Collectors.joining(" to "));
    }

    /** Then it shows two changes at once, and says less about either. */
    private boolean changesBackend() {
        Match first = matches.get(0);
        return !first.own()
                .row()
                .find(Columns.BACKEND)
                .equals(first.reference().row().find(Columns.BACKEND));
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
            if (!reference.equals(series) && !series.isBaseline()) {
                references.put(series, reference);
            }
        }
        return references;
    }
}
