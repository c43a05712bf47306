package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.compare.ErrorSummary;
import io.fabrictwin.validation.compare.Interval;
import io.fabrictwin.validation.predict.DecisiveAssumptions;
import io.fabrictwin.validation.predict.Predictions;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** Sentences on how far simulated times can be trusted. */
final class Trust {
    private static final String UNKNOWN = "The error of these times is not known, because ";

    /** A wider interval reaches much further up than down, and ± would misstate it. */
    private static final double LOPSIDED_PERCENT = 50;

    private final Results results;
    private final List<Reading> simulated;

    Trust(Results results) {
        this.results = results;
        simulated = results.from(Source.SIMULATED).stream()
                .filter(reading -> reading.isTimed() && !reading.series().isBaseline())
                .toList();
    }

    /** The expected error as a figure, and which arms the profile was fitted to. */
    Optional<String> expectedError() {
        if (simulated.isEmpty()) {
            return Optional.empty();
        }
        List<Reading> bounded = simulated.stream()
                .filter(reading -> reading.row().find(Columns.TIME_US_LOW).isPresent())
                .sorted(Comparator.comparingDouble(Trust::reach))
                .toList();
        if (bounded.isEmpty()) {
            return Optional.of(simulated
                    .get(0)
                    .row()
                    .find(Columns.EXTRAPOLATED)
                    .map(mark -> UNKNOWN + reason(mark) + ". " + fitted())
                    .orElse(UNKNOWN + "the profile has not been calibrated."));
        }
        int without = simulated.size() - bounded.size();
        return Optional.of("The expected error of these times is "
                + range(bounded.get(0), bounded.get(bounded.size() - 1))
                + " (a 95% interval). "
                + (without == 0 ? "" : "It is not known at " + Words.count(without, "point") + ". ") + fitted());
    }

    /** Half the width of the interval, in percent of the time. */
    private static double reach(Reading reading) {
        Interval interval = Metric.TIME.interval(reading.row());
        return 50 * (interval.high() - interval.low()) / reading.timeUs();
    }

    private static String range(Reading best, Reading worst) {
        String least = "±" + Words.percent(reach(best));
        String most = "±" + Words.percent(reach(worst));
        if (reach(worst) < LOPSIDED_PERCENT) {
            return least.equals(most) ? least : "between " + least + " and " + most + ", depending on the point";
        }
        Interval widest = Metric.TIME.interval(worst.row());
        return (reach(best) < LOPSIDED_PERCENT ? least + " at best" : "large") + ". At worst, the real time may be "
                + Words.percent(100 * (1 - widest.low() / worst.timeUs())) + " shorter or "
                + Words.percent(100 * (widest.high() / worst.timeUs() - 1)) + " longer";
    }

    /** A mark in the column “extrapolated”, as a clause. */
    private static String reason(String mark) {
        return switch (mark) {
            case Predictions.ONE_MEASUREMENT -> "the calibration had only one measurement";
            case Predictions.OTHER_WORKLOAD -> "no workload of this kind was measured on this cluster";
            case Predictions.OTHER_CLUSTER -> "this workload was measured only on another cluster";
            default -> "the cluster is not as it was measured (" + mark + ")";
        };
    }

    private String fitted() {
        List<Reading> seen = simulated.stream()
                .filter(reading -> reading.row().find(Columns.FITTED_TO).isPresent())
                .toList();
        Function<List<Reading>, Set<Series>> series =
                some -> Results.group(some, Reading::series).keySet();
        Set<Series> fitted = series.apply(seen);
        if (fitted.isEmpty()) {
            List<String> sources = results.study().parameters().stream()
                    .filter(parameter -> parameter.basis() == Basis.FITTED)
                    .map(StudySummary.Parameter::source)
                    .distinct()
                    .toList();
            if (sources.size() > 2) {
                return "The profile was fitted to " + sources.size() + " sets of measurements, such as "
                        + Words.quoted(sources.get(0)) + ".";
            }
            return sources.isEmpty()
                    ? "No parameter was fitted."
                    : "The profile was fitted to "
                            + Words.list(sources.stream().map(Words::quoted).toList(), "and", 3) + ".";
        }
        List<Series> others = series.apply(simulated).stream()
                .filter(each -> !fitted.contains(each))
                .toList();
        String files = Words.list(
                seen.stream()
                        .map(reading -> reading.row().get(Columns.FITTED_TO))
                        .distinct()
                        .toList(),
                "and",
                3);
        return "The profile was fitted to " + names(fitted) + " (" + files + ")"
                + (others.isEmpty()
                        ? "."
                        : "; " + names(others) + (others.size() == 1 ? " is a prediction." : " are predictions."));
    }

    private String names(Collection<Series> some) {
        return Words.list(some.stream().map(results::subject).toList(), "and", 5);
    }

    /** The simulated times against the measured ones, where both have the same point. */
    Optional<String> agreement() {
        Map<List<Object>, List<Reading>> own =
                Results.group(simulated, reading -> List.of(reading.series(), reading.at()));
        List<Reading> measured = results.from(Source.MEASURED).stream()
                .filter(reading -> reading.isTimed() && !reading.series().isBaseline())
                .toList();
        DoubleStream errors = measured.stream()
                .flatMapToDouble(
                        other -> own.getOrDefault(List.of(results.partner(other), other.at()), List.of()).stream()
                                .limit(1)
                                .mapToDouble(reading -> 100 * (reading.timeUs() / other.timeUs() - 1)));
        String which = Words.list(
                measured.stream()
                        .map(other -> results.partner(other).tag())
                        .filter(tag -> !tag.isEmpty())
                        .distinct()
                        .map(Words::quoted)
                        .toList(),
                "or",
                3);
        return ErrorSummary.of(errors)
                .map(summary -> "Against the measurements, " + summary.describe()
                        + (which.isEmpty() ? "" : ", for " + which + ", the simulated run nearest to them")
                        + ". Any that the profile was fitted to are among them; “twin validate” tells them apart.");
    }

    Optional<String> seeds() {
        return simulated.stream()
                .filter(reading -> results.hasSeedSpread())
                .max(Comparator.comparingDouble(reading -> {
                    Interval seeds = Metric.TIME.band(reading.row(), true);
                    return seeds.high() / seeds.low();
                }))
                .map(widest -> "Each time is the median over seeds. They differ most for " + results.label(widest)
                        + ": from " + Metric.BEST_SEED.format(widest.row()) + " to "
                        + Metric.WORST_SEED.format(widest.row()) + ".");
    }

    Optional<String> shortCuts() {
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

    /** The assumed values that could reverse the leading comparison, if the simulator found any. */
    Optional<String> decisiveAssumptions() {
        return results.from(Source.SIMULATED).stream()
                .flatMap(reading -> reading
                        .row()
                        .find(DecisiveAssumptions.REVERSED_BY)
                        .map(values -> "The lead of " + results.label(reading)
                                + " rests on assumed values. It loses with any one of: " + values + ".")
                        .stream())
                .findFirst();
    }
}
