package io.fabrictwin.validation.fit;

import io.fabrictwin.validation.compare.ErrorSummary;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** Statistics of residuals, which are logs of simulated ÷ measured. */
final class Residuals {
    /** Turns the median size of normal errors into their standard deviation. */
    private static final double MEDIAN_TO_DEVIATION = 1.4826;

    private static final double OUTLIER_DEVIATIONS = 5;
    private static final double LEAST_OUTLIER = 0.1;

    private Residuals() {}

    static ErrorSummary summary(double[] residuals) {
        return ErrorSummary.of(Arrays.stream(residuals).map(residual -> 100 * Math.expm1(residual)))
                .orElseThrow();
    }

    /** A standard deviation that outliers do not move. A fit can zero one residual for each parameter, so those are dropped. */
    static double deviation(double[] residuals, int parameters) {
        return MEDIAN_TO_DEVIATION
                * new Median()
                        .evaluate(Arrays.stream(residuals)
                                .map(Math::abs)
                                .sorted()
                                .skip(Math.min(parameters, residuals.length - 1))
                                .toArray());
    }

    /** The rows that lie far outside the others. They are fewer than half of those that the parameters leave spare. */
    static Set<Integer> outliers(double[] residuals, int parameters) {
        double limit = Math.max(LEAST_OUTLIER, OUTLIER_DEVIATIONS * deviation(residuals, parameters));
        return IntStream.range(0, residuals.length)
                .filter(row -> Math.abs(residuals[row]) > limit)
                .boxed()
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
