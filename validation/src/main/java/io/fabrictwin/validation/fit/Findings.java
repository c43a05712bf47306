package io.fabrictwin.validation.fit;

import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.compare.ErrorSummary;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.predict.Evidence;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a finished fit into words and records. */
final class Findings {
    private static final int DIGITS = 5;
    private static final double PROBE = 0.1;

    /** A parameter is hidden where it has less than this share of its effect. */
    private static final double HIDDEN = 0.05;

    private final Trials trials;
    private final double[] costs;
    private final Search.Found found;
    private final Set<Integer> outliers;
    private final Uncertainty uncertainty;
    private final List<Integer> moved;
    private final @Nullable HoldOut logsHeldOut;
    private boolean rejected;

    Findings(Trials trials, double[] costs, Search.Found found, Set<Integer> outliers, @Nullable HoldOut logsHeldOut) {
        this.logsHeldOut = logsHeldOut;
        this.trials = trials;
        this.costs = costs;
        this.found = found;
        this.outliers = outliers;
        uncertainty = new Uncertainty(trials, costs, found.free(), outliers);
        moved = Stream.concat(found.free().stream(), found.bounded().stream())
                .sorted()
                .toList();
    }

    /** The findings of a fit that was thrown away. */
    static Findings rejected(Trials trials, @Nullable HoldOut logsHeldOut) {
        Search.Found nothing = new Search.Found(trials.start(), List.of(), List.of(), Map.of());
        Findings findings = new Findings(trials, nothing.costs(), nothing, Set.of(), logsHeldOut);
        findings.rejected = true;
        return findings;
    }

    double[] costs() {
        return costs;
    }

    List<CalibrationSummary.Fitted> fitted() {
        return moved.stream()
                .map(index -> {
                    Parameter parameter = trials.parameters.get(index);
                    Evidence.Estimate estimate = estimate(index);
                    return new CalibrationSummary.Fitted(
                            parameter.key(),
                            parameter.text(parameter.start(), DIGITS),
                            estimate.value(),
                            estimate.low(),
                            estimate.high());
                })
                .toList();
    }

    private Evidence.Estimate estimate(int index) {
        Parameter parameter = trials.parameters.get(index);
        double reach = Evidence.quantile(uncertainty.degreesOfFreedom()) * uncertainty.error(index);
        double fastest = parameter.clamp(costs[index] - reach);
        String fast = parameter.text(
                found.bounded().contains(index) || isHiddenBelow(index, fastest) ? parameter.least() : fastest, DIGITS);
        String slow = parameter.text(parameter.clamp(costs[index] + reach), DIGITS);
        boolean inverse = parameter.scale().isInverse();
        return new Evidence.Estimate(
                parameter.key(),
                parameter.text(costs[index], DIGITS),
                inverse ? slow : fast,
                inverse ? fast : slow,
                parameter.text(slower(index), DIGITS));
    }

    /** Whether another resource takes over at this cost, so that any smaller one would fit as well. */
    private boolean isHiddenBelow(int index, double cost) {
        double smaller = trials.parameters.get(index).moved(cost, -PROBE);
        return smaller < cost
                && Directions.length(trials.secant(Trials.with(costs, index, cost), index, smaller))
                        < HIDDEN * Directions.length(trials.sensitivity(costs, index));
    }

    /** A larger error than the cost itself comes from a likeness to another parameter, which cancels it. */
    private double slower(int index) {
        Parameter parameter = trials.parameters.get(index);
        return parameter.clamp(costs[index] + Math.min(uncertainty.error(index), parameter.size(costs[index])));
    }

    List<CalibrationSummary.Undetermined> undetermined(boolean chosenByUser) {
        return IntStream.range(0, costs.length)
                .filter(index -> !moved.contains(index))
                .mapToObj(index -> {
                    Parameter parameter = trials.parameters.get(index);
                    return new CalibrationSummary.Undetermined(
                            parameter.key(), parameter.text(parameter.start(), DIGITS), reason(index, chosenByUser));
                })
                .toList();
    }

    private String reason(int index, boolean chosenByUser) {
        if (rejected) {
            return "the fit was rejected";
        }
        double[] own = trials.sensitivity(costs, index);
        String held = trials.parameters.get(index).held();
        Integer rival = found.rivals().get(index);
        if (rival != null && found.free().contains(rival)) {
            return "it could be the limit in place of "
                    + trials.parameters.get(rival).key();
        }
        if (Directions.isFlat(own)) {
            return "no measured point is bound by it";
        }
        ToDoubleFunction<Integer> likeness = other -> Directions.likeness(own, trials.sensitivity(costs, other));
        return found.free().stream()
                .max(Comparator.comparingDouble(likeness))
                .filter(other -> likeness.applyAsDouble(other) > Directions.SAME)
                .map(other -> "its effect cannot be told from that of "
                        + trials.parameters.get(other).key())
                .orElse(
                        held.isEmpty() || chosenByUser
                                ? "it moves the times too little, beside the noise and the fitted parameters"
                                : held + ", and the measurements do not contradict it");
    }

    Optional<ErrorSummary> holdOut() {
        return logsHeldOut == null ? uncertainty.holdOut() : Optional.of(Residuals.summary(logsHeldOut.residuals()));
    }

    /** 0 where there was only one, and single rows were held out instead. */
    int logsHeldOut() {
        return logsHeldOut == null ? 0 : logsHeldOut.groups().size();
    }

    List<String> outliers() {
        double[] residuals = trials.residuals(costs);
        return outliers.stream()
                .map(row -> trials.rows.get(row).measurement().origin() + " (error "
                        + Numbers.fixed(100 * Math.expm1(residuals[row]), 1) + "%)")
                .toList();
    }

    /** @param residuals of all of the pairing's rows, of which the fit may have simulated only some */
    Evidence evidence(Pairing pairing, double[] residuals) {
        double[] fit = trials.residuals(costs);
        double[] slow = trials.residuals(
                IntStream.range(0, costs.length).mapToDouble(this::slower).toArray());
        return Evidence.of(
                pairing,
                uncertainty.degreesOfFreedom(),
                ScatterBands.of(pairing.rows(), residuals, found.free().size()),
                IntStream.range(0, fit.length)
                        .mapToDouble(row -> Math.abs(slow[row] - fit[row]))
                        .filter(Double::isFinite)
                        .max()
                        .orElse(0),
                moved.stream().map(this::estimate).toList());
    }
}
