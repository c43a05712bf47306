package io.fabrictwin.reports.section;

import io.fabrictwin.reports.analysis.Series;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the conclusion speaks of, which a chart must not leave out.
 *
 * @param series all of them, the most important first
 * @param focus the point that the headline quotes
 */
public record Emphasis(List<Series> series, List<String> focus) {
    /** The most important items, in their own order. */
    <T> List<T> keep(List<T> items, Function<T, Stream<Series>> of, int most) {
        if (items.size() <= most) {
            return items;
        }
        Map<Series, Integer> places = new HashMap<>();
        series.forEach(each -> places.putIfAbsent(each, places.size()));
        Map<Integer, List<Integer>> byPlace = IntStream.range(0, items.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        i -> of.apply(items.get(i))
                                .mapToInt(each -> places.getOrDefault(each, places.size()))
                                .min()
                                .orElseThrow(),
                        TreeMap::new,
                        Collectors.toList()));
        return byPlace.values().stream()
                .flatMap(alike -> Words.thinned(alike, most).stream())
                .limit(most)
                .sorted()
                .map(items::get)
                .toList();
    }

    /** Evenly spaced items, with the one that holds the focus in place of its nearest. */
    static <T> List<T> thinned(List<T> items, int most, Predicate<T> focused) {
        List<Integer> kept = new ArrayList<>(
                Words.thinned(IntStream.range(0, items.size()).boxed().toList(), most));
        IntStream.range(0, items.size())
                .filter(i -> focused.test(items.get(i)))
                .findFirst()
                .ifPresent(wanted -> kept.set(
                        kept.indexOf(Collections.min(kept, Comparator.comparingInt(i -> Math.abs(i - wanted)))),
                        wanted));
        return kept.stream().map(items::get).toList();
    }
}
