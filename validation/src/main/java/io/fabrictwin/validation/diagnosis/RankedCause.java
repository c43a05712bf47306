package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.config.Types;
import java.util.List;
import java.util.Optional;

/**
 * One row of diagnosis.csv.
 *
 * @param errorPercent the root mean square of the change that it leaves unexplained
 * @param changesPercent what it predicts at each of the diagnosis's points
 */
public record RankedCause(
        FaultSetting cause, double errorPercent, Fit fit, List<Double> changesPercent, Optional<Check> check) {
    public enum Fit {
        /** As well as the best, within the noise. */
        FITS,
        FITS_WORSE,
        DOES_NOT_FIT;

        @Override
        public String toString() {
            return Types.word(this).replace('-', ' ');
        }
    }

    /**
     * The test to run next, and what the twin expects of it.
     *
     * @param confusedWith the rivals that would give about the same time
     */
    public record Check(NextTest test, double healthyUs, double faultyUs, List<String> confusedWith) {
        public double changePercent() {
            return 100 * (faultyUs / healthyUs - 1);
        }
    }
}
