package io.fabrictwin.validation.fit;

import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.predict.ModelError;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * What a fit minimises: the square of a small residual, and only the size of a large one, so that a few wild rows cannot
 * steer it.
 *
 * @param knee the residual at which the one gives way to the other
 * @param weight how much each row counts
 */
record Loss(double knee, IntToDoubleFunction weight) {
    static final double ROBUST_KNEE = 0.03;

    /** Large collectives repeat, and are modelled, several times more closely than small ones. */
    private static final double LARGE_WEIGHT = 3;

    static Loss robust(List<MeasuredPoint> rows) {
        double[] weights = rows.stream()
                .mapToDouble(row -> row.isCollective() && row.bytes() >= ModelError.LARGE ? LARGE_WEIGHT : 1)
                .toArray();
        return new Loss(ROBUST_KNEE, row -> weights[row]);
    }

    Loss without(Set<Integer> rows) {
        return new Loss(knee, row -> rows.contains(row) ? 0 : weight.applyAsDouble(row));
    }

    double of(double[] residuals) {
        double sum = 0;
        for (int row = 0; row < residuals.length; row++) {
            double share = weight.applyAsDouble(row);
            sum += share == 0 ? 0 : share * 2 * knee * (Math.hypot(knee, residuals[row]) - knee);
        }
        return Double.isNaN(sum) ? Double.POSITIVE_INFINITY : sum;
    }

    /** The weights under which least squares has the same minimum. */
    double[] weights(double[] residuals) {
        return IntStream.range(0, residuals.length)
                .mapToDouble(row -> weight.applyAsDouble(row) * knee / Math.hypot(knee, residuals[row]))
                .toArray();
    }
}
