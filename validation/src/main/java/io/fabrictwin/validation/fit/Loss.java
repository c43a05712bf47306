package io.fabrictwin.validation.fit;

import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a fit minimises: the square of a small residual, and only the size of a large one, so that a few wild rows cannot
 * steer it.
 *
 * @param knee the residual at which the one gives way to the other
 * @param ignored rows that count for nothing
 */
record Loss(double knee, Set<Integer> ignored) {
    static final Loss ROBUST = new Loss(0.03, Set.of());

    double of(double[] residuals) {
        double sum = 0;
        for (int row = 0; row < residuals.length; row++) {
            sum += ignored.contains(row) ? 0 : 2 * knee * (Math.hypot(knee, residuals[row]) - knee);
        }
        return Double.isNaN(sum) ? Double.POSITIVE_INFINITY : sum;
    }

    /** The weights under which least squares has the same minimum. */
    double[] weights(double[] residuals) {
        return IntStream.range(0, residuals.length)
                .mapToDouble(row -> ignored.contains(row) ? 0 : knee / Math.hypot(knee, residuals[row]))
                .toArray();
    }
}
