package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.compare.ErrorSummary;
import io.fabrictwin.validation.fit.Calibration;
import io.fabrictwin.validation.fit.Calibrator;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The twin, brought to agree with the earlier run.
 *
 * @param rows each of the chosen points as the twin simulates it
 * @param residuals the logarithm of measured over simulated time, at each
 * @param note how good the agreement is, and how it was reached
 */
record HealthyTwin(List<MeasuredPoint> rows, List<Double> residuals, String note) {
    /** A profile that is this close needs no fit, since each cause is judged by the ratio that it makes. */
    private static final double CLOSE_PERCENT = 10;

    private static final int MOST_FITTED_ROWS = 8;
    private static final double FAR_PERCENT = 25;

    static HealthyTwin of(Pairing pairing, Experiments experiments, Calibrator calibrator) {
        double before = medianError(residuals(pairing, experiments));
        Pairing used = pairing;
        String how = "The profile as it is";
        if (before > CLOSE_PERCENT && pairing.rows().size() > 2) {
            Calibration fit =
                    calibrator.fit(pairing.withRows(Diagnostician.spread(pairing.rows(), MOST_FITTED_ROWS)), List.of());
            Pairing fitted = pairing.with(fit.fitted().stream()
                    .map(each -> Setting.stated(each.key(), each.value(), "the fit"))
                    .toList());
            if (medianError(residuals(fitted, experiments)) < before) {
                used = fitted;
                how = fit.fitted().stream()
                        .map(each -> each.key() + "=" + each.value())
                        .collect(Collectors.joining(", ", "Calibrated with ", ", the twin"));
            }
        }
        List<Double> residuals = residuals(used, experiments);
        double after = medianError(residuals);
        return new HealthyTwin(
                used.rows(),
                residuals,
                how + " matches the earlier run with a median error of " + Numbers.fixed(after, 1) + "%."
                        + (after > FAR_PERCENT
                                ? " That is too far to trust these causes; start from a nearer profile."
                                : ""));
    }

    private static List<Double> residuals(Pairing pairing, Experiments experiments) {
        double[] simulated = experiments.logTimes(pairing.rows(), "");
        return IntStream.range(0, simulated.length)
                .mapToObj(i -> Math.log(pairing.rows().get(i).timeUs().orElseThrow()) - simulated[i])
                .toList();
    }

    private static double medianError(List<Double> residuals) {
        return ErrorSummary.of(residuals.stream()
                        .filter(Double::isFinite)
                        .mapToDouble(residual -> 100 * Math.expm1(-residual)))
                .map(ErrorSummary::medianPercent)
                .orElse(0.0);
    }
}
