package io.fabrictwin.reports.analysis;

import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the series that take the same time wherever they run. */
public final class Ties {
    /** Past this many series, comparing each with each would take too long, and nobody would read the list. */
    private static final int MOST_SERIES = 500;

    private static final int MOST_SENTENCES = 3;

    private Ties() {}

    /** Sorts items into groups whose readings tie with those of the group's first. The items keep their order. */
    public static <T> List<List<T>> group(
            List<T> items, Function<T, List<Reading>> readings, BiPredicate<Reading, Reading> same) {
        List<List<T>> groups = new ArrayList<>();
        for (T item : items) {
            List<Reading> own = readings.apply(item);
            groups.stream()
                    .limit(items.size() > MOST_SERIES ? 1 : groups.size())
                    .filter(group -> {
                        List<Reading> first = readings.apply(group.get(0));
                        return first.size() == own.size()
                                && IntStream.range(0, own.size()).allMatch(i -> same.test(own.get(i), first.get(i)));
                    })
                    .findFirst()
                    .ifPresentOrElse(group -> group.add(item), () -> groups.add(new ArrayList<>(List.of(item))));
        }
        return groups;
    }

    public static boolean tie(Metric metric, Reading one, Reading other) {
        double own = metric.of(one.row()).orElse(Double.NaN);
        return one.status() == other.status()
                && Math.abs(own - metric.of(other.row()).orElse(Double.NaN)) <= Contrast.TIE * own;
    }

    /** @param order the series that matter most first; only those that never fail are grouped */
    static List<List<Series>> of(Results results, List<Series> order) {
        Map<Series, List<Reading>> bySeries = Results.group(
                results.leading().stream()
                        .sorted(Comparator.comparing(reading -> reading.at().toString()))
                        .toList(),
                Reading::series);
        List<Series> sound = new Safety(results).sound();
        return group(
                        order.stream()
                                .filter(Set.copyOf(sound)::contains)
                                .filter(bySeries::containsKey)
                                .toList(),
                        series -> bySeries.getOrDefault(series, List.of()),
                        (one, other) -> one.at().equals(other.at()) && tie(Metric.TIME, one, other))
                .stream()
                .filter(group -> group.size() > 1)
                .limit(MOST_SENTENCES)
                .toList();
    }

    static String sentence(List<Series> group, Results results) {
        return Words.list(
                        results.series().stream()
                                .filter(group::contains)
                                .map(Series::quoted)
                                .toList(),
                        "and",
                        12) + " tie: their times are within 0.5%"
                + (results.dimensions().isEmpty() ? "." : " at every point.");
    }
}
