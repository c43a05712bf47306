package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.compare.ErrorSummary;
import io.fabrictwin.validation.compare.Interval;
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
        seeds(simulated).ifPresent(sentences::add);
        shortCuts(simulated).ifPresent(sentences::add);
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

    private Optional<String> seeds(List<Reading> simulated) {
        return simulated.stream()
                .filter(reading -> results.hasSeedSpread() && reading.isTimed())
                .max(Comparator.comparingDouble(reading -> {
                    Interval seeds = Metric.TIME.band(reading.row(), true);
                    return seeds.high() / seeds.low();
                }))
                .map(widest -> "Each time is the median over seeds. They differ most for " + results.label(widest)
                        + ": from " + Metric.BEST_SEED.format(widest.row()) + " to "
                        + Metric.WORST_SEED.format(widest.row()) + ".");
    }

    private static Optional<String> shortCuts(List<Reading> simulated) {
        List<String> used = simulated.stream()
                .flatMap(reading -> reading.row().find(Columns.FIDELITY).stream())
                .filter(fidelity -> !fidelity.equals(Columns.EXACT))
                .toList();
        return used.isEmpty()
                ? Optional.empty()
                : Optional.of("The simulator took short cuts at " + used.size() + " of "
                        + Words.count(simulated.size(), "point") + " ("
                        + Words.list(used.stream().distinct().toList(), "or", 3)
                        + "). The column “fidelity” says where.");
    }

    private static boolean failsByOrder(List<Reading> readings) {
        return readings.stream()
                .anyMatch(reading -> reading.status() == Status.HANG || reading.status() == Status.RACE);
    }

    /** The simulated times against the measured ones, where both have the same point. */
    public Optional<String> agreement() {
        var measured = Results.group(
                results.from(Source.MEASURED).stream().filter(Reading::isTimed).toList(),
                reading -> List.of(reading.series().arm(), reading.at()));
        var errors = results.from(Source.SIMULATED).stream()
                .filter(reading -> reading.isTimed() && !reading.series().isBaseline())
                .flatMapToDouble(
                        own -> measured.getOrDefault(List.of(own.series().arm(), own.at()), List.of()).stream()
                                .mapToDouble(other -> 100 * (own.timeUs() / other.timeUs() - 1)));
        return ErrorSummary.of(errors)
                .map(summary -> "Against the measurements, " + summary.describe()
                        + ". Any that the profile was fitted to are among them; “twin validate” tells them apart.");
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
