package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code explore} adds to a run.
 *
 * @param ranked its rows, best first, with {@link #RANK} and {@link #VERDICT}
 * @param minimized the name of the column that ranks them
 * @param levers what better hardware would do for the winner
 * @param tuning sentences on the tuner file, if one was written; they come first
 */
public record Exploration(Run ranked, String minimized, List<Lever> levers, List<String> tuning) {
    public static final Column<Long> RANK = Column.count("rank");
    public static final Column<String> VERDICT = Column.text("verdict");
    /** Where the row's policy fails or is unproved, at this point or at others. */
    public static final Column<String> FAILS_AT = Column.text("fails_at");

    /** The verdict of a point that has no fault itself, under a policy that has one at another. */
    public static final String FAILS_ELSEWHERE = "unsafe elsewhere";

    /** What a step needs to win: it fits in memory, and its ranks agree on the order of their calls. It is no proof. */
    public static final String FITS = "fits";

    /** What anything else needs to win. */
    public static final String SAFE = "proved safe";

    /** {@code change} is in words, such as "doubled"; the gain is the fall of the minimised column. */
    public record Lever(String parameter, String change, double gainPercent) {}

    public static String verdict(Reading reading) {
        return reading.row().find(VERDICT).orElse(reading.status().toString());
    }

    public static boolean canWin(String verdict) {
        return verdict.equals(SAFE) || verdict.equals(FITS);
    }

    public Metric metric() {
        return Metric.named(minimized);
    }

    public List<Reading> candidates(Results results) {
        return results.readings().stream()
                .filter(reading -> reading.run() == ranked)
                .sorted(Comparator.comparingLong(
                        reading -> reading.row().find(RANK).orElse(Long.MAX_VALUE)))
                .toList();
    }

    public Optional<Reading> winner(Results results) {
        return candidates(results).stream()
                .filter(reading -> canWin(verdict(reading)))
                .findFirst();
    }

    public List<String> sentences(Results results) {
        return Stream.concat(tuning.stream(), ranking(results).stream()).toList();
    }

    private List<String> ranking(Results results) {
        List<Reading> candidates = candidates(results);
        Optional<Reading> found = winner(results);
        Safety safety = new Safety(results);
        List<String> failures = safety.hasFaults() ? List.of("Ruled out: " + safety.faults()) : List.of();
        if (found.isEmpty()) {
            return Stream.concat(
                            Stream.of("No policy is proved safe at all its points, so none wins."), failures.stream())
                    .toList();
        }
        Reading winner = found.get();
        Metric metric = metric();
        List<String> sentences = new ArrayList<>();
        // The smallest size is the quickest, but it is no choice.
        boolean noRivals =
                results.series().size() == 1 && results.dimensions().stream().allMatch(Dimension::isSize);
        sentences.add(
                noRivals
                        ? "The study has one policy, so there is nothing to rank. Its verdict is “" + verdict(winner)
                                + "”."
                        : (verdict(winner).equals(FITS) ? "The best choice that fits is " : "The best safe choice is ")
                                + name(results, winner) + ": " + metric.noun() + " " + metric.format(winner.row())
                                + ".");
        sentences.addAll(failures);
        Map<List<String>, List<Reading>> places = Results.group(
                candidates.stream().filter(other -> verdict(other).equals(SAFE)).toList(), Reading::at);
        boolean everywhere =
                places.size() == Results.group(candidates, Reading::at).size()
                        && places.values().stream()
                                .allMatch(rivals -> rivals.get(0).series().equals(winner.series()));
        if (everywhere && places.size() > 1 && results.series().size() > 1) {
            sentences.add(winner.series().quoted() + " is the best safe arm at all " + places.size()
                    + " points of the sweep.");
        }
        bestByPoint(results, places).ifPresent(sentences::add);
        double best = metric.of(winner.row()).orElse(0);
        candidates.stream()
                .filter(other ->
                        !other.series().equals(winner.series()) && other.at().equals(winner.at()))
                .limit(4)
                .forEach(other -> sentences.add(
                        name(results, other) + ": " + Words.join("; ", standing(other, best), verdict(other)) + "."));
        levers.stream()
                .max(Comparator.comparingDouble(Lever::gainPercent))
                .map(lever -> lever.gainPercent() < 0.05
                        ? "None of the hardware parameters that were tried would help."
                        : "The hardware that would help most is " + lever.parameter() + " (" + lever.change() + "): "
                                + Words.percent(lever.gainPercent()) + " less " + metric.noun()
                                + results.where(winner.at()) + ".")
                .ifPresent(sentences::add);
        return sentences;
    }

    /** @param places the safe candidates at each point, best first */
    private static Optional<String> bestByPoint(Results results, Map<List<String>, List<Reading>> places) {
        Map<Series, List<Reading>> wins = Results.group(
                places.values().stream().map(rivals -> rivals.get(0)).toList(), Reading::series);
        return wins.size() < 2
                ? Optional.empty()
                : Optional.of(wins.entrySet().stream()
                        .limit(4)
                        .map(won -> won.getKey().quoted() + " at "
                                + Words.list(
                                        won.getValue().stream()
                                                .map(reading -> results.describe(reading.at()))
                                                .toList(),
                                        "and",
                                        4))
                        .collect(Collectors.joining("; ", "The best safe arm depends on the point: ", ".")));
    }

    private String standing(Reading other, double best) {
        OptionalDouble value = metric().of(other.row());
        return metric().format(other.row())
                + (value.isPresent() && best > 0
                        ? " (" + Words.signedPercent(100 * (value.getAsDouble() / best - 1)) + ")"
                        : "");
    }

    private static String name(Results results, Reading reading) {
        return results.name(reading.series()).isEmpty()
                ? results.label(reading)
                : reading.series().quoted() + results.where(reading.at());
    }
}
