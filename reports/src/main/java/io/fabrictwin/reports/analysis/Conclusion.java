package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the results say, most important first, and the point that shows it best. */
public final class Conclusion {
    /** As many as one chart can keep apart. */
    private static final int FEATURED = 8;

    private final Results results;
    private final List<Contrast> contrasts;

    public Conclusion(Results results) {
        this.results = results;
        contrasts = Contrast.all(results);
    }

    /** Faults come before speed: a fast policy that hangs is no answer. */
    public List<String> findings() {
        Safety safety = new Safety(results);
        List<String> partial = safety.partialCosts();
        List<String> speed = partial.isEmpty() ? new Speed(results).sentences(contrasts) : partial;
        List<String> sentences = new ArrayList<>(speed);
        boolean pinned = results.series().stream().anyMatch(series -> series.isBaseline());
        FastestSafeArm.sentence(results, safety)
                .or(safety::summary)
                .ifPresent(summary -> sentences.add(safety.hasFaults() && !pinned ? 0 : sentences.size(), summary));
        if (results.series().size() == 1) {
            results.readings().stream()
                    .flatMap(reading -> reading.point().outcome().findings().stream())
                    .findFirst()
                    .ifPresent(finding -> sentences.add(
                            Math.min(1, sentences.size()),
                            Words.capitalised(finding.summary()).replaceFirst("(?<!\\.)$", ".")));
        }
        return sentences;
    }

    /** How far the findings can be trusted. */
    public List<String> caveats() {
        List<String> sentences = new ArrayList<>();
        List<Reading> simulated = results.from(Source.SIMULATED);
        if (simulated.isEmpty()) {
            return sentences;
        }
        long outside = simulated.stream()
                .filter(reading -> reading.row().find(Columns.EXTRAPOLATED).isPresent())
                .count();
        long assumed = results.study().parameters().stream()
                .filter(parameter -> parameter.basis() == Basis.ASSUMED)
                .count();
        sentences.add("Times are simulated"
                + (assumed == 0
                        ? ""
                        : ", and rest on " + Words.count(assumed, "assumed parameter") + ", listed in the report")
                + (outside == 0
                        ? ""
                        : "; " + (outside == simulated.size() ? "all" : outside + " of the " + simulated.size())
                                + " go beyond what the profile was fitted to")
                + ".");
        Trust trust = new Trust(results);
        trust.decisiveAssumptions().ifPresent(sentence -> sentences.add(0, sentence));
        trust.seeds().ifPresent(sentences::add);
        trust.shortCuts().ifPresent(sentences::add);
        List<Reading> checked = results.from(Source.CHECKED);
        boolean explored = simulated.get(0).row().find(Exploration.VERDICT).isPresent();
        if (failsByOrder(checked) && !failsByOrder(simulated)) {
            sentences.add(
                    0,
                    "The faults are the checker's, which tries every order of events. The one order that was simulated has none.");
        } else if (checked.isEmpty() && !explored && results.series().size() > 1 && failsByOrder(simulated)) {
            sentences.add(
                    "A simulation tries one order of events, so it proves no arm safe: “twin check” tries them all.");
        }
        return sentences;
    }

    private static boolean failsByOrder(List<Reading> readings) {
        return readings.stream()
                .anyMatch(reading -> reading.status() == Status.HANG || reading.status() == Status.RACE);
    }

    /** The simulated times against the measured ones, where both have the same point. */
    public Optional<String> agreement() {
        return new Trust(results).agreement();
    }

    public Optional<String> expectedError() {
        return new Trust(results).expectedError();
    }

    /** Merged runs that have names of their own would not otherwise say how they differ. */
    public Optional<String> runsDiffer() {
        List<String> keys = RunNames.statedDifferences(results.modelled());
        return keys.size() < 2
                ? Optional.empty()
                : Optional.of("The merged runs differ in " + Words.list(keys, "and", 12)
                        + ", so a difference between them belongs to no one of these.");
    }

    /** @param winner of a search, if there was one */
    public List<String> ties(Optional<Series> winner) {
        return Ties.of(results, featured(winner)).stream()
                .map(group -> Ties.sentence(group, results))
                .toList();
    }

    /** Every series, those that the first sentences name first. A chart that must leave some out keeps these. */
    public List<Series> featured(Optional<Series> winner) {
        Safety safety = new Safety(results);
        return Stream.of(
                        winner.stream(),
                        safety.hasFaults() ? safety.safest().stream().limit(4) : Stream.<Series>empty(),
                        contrasts.stream()
                                .limit(FEATURED / 2)
                                .flatMap(contrast -> Stream.of(contrast.series(), contrast.reference())),
                        Words.thinned(results.series(), FEATURED).stream(),
                        results.series().stream())
                .flatMap(some -> some)
                .distinct()
                .toList();
    }

    /** Where the series differ most or, with no difference, the last point that has a time. */
    public List<String> focus() {
        if (!contrasts.isEmpty()) {
            return contrasts.get(0).telling().own().at();
        }
        return results.leading().stream()
                .filter(Reading::isTimed)
                .max(Comparator.comparingDouble(
                        reading -> results.mainMetric().of(reading.row()).orElse(0)))
                .or(() -> results.leading().stream().findFirst())
                .map(Reading::at)
                .orElse(List.of());
    }

    /** Up to {@code most} readings, one of each series, at the focus or else wherever that series has a time. */
    public List<Reading> exhibits(int most) {
        List<String> focus = focus();
        Map<Series, List<Reading>> bySeries = Results.group(results.leading(), Reading::series);
        if (bySeries.size() == 1
                && results.size().isEmpty()
                && results.leading().size() <= most) {
            // The sweep itself holds the rivals, such as two kinds of routing.
            return results.leading();
        }
        Set<Series> chosen = Stream.concat(
                        contrasts.stream().flatMap(contrast -> Stream.of(contrast.reference(), contrast.series())),
                        bySeries.keySet().stream())
                .distinct()
                .limit(most)
                .collect(Collectors.toSet());
        return results.series().stream()
                .filter(chosen::contains)
                .map(series -> Collections.min(
                        bySeries.getOrDefault(series, List.of()),
                        Comparator.comparing((Reading reading) -> !reading.isTimed())
                                .thenComparing(reading -> !reading.at().equals(focus))))
                .toList();
    }
}
