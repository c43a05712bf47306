package io.fabrictwin.validation.fit;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresBuilder;
import org.apache.commons.math3.fitting.leastsquares.LevenbergMarquardtOptimizer;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.util.Pair;

/**
 * The rows' times as linear in some of the costs. That is exact until another resource binds, so the optimiser can run to
 * its end here, at no cost in simulations.
 */
final class LinearModel {
    /** A faint pull towards the present costs, which holds still whatever the rows do not determine. */
    private static final double TETHER = 1e-3;

    /** Strong enough to beat the tether, so that a cost which no row needs goes back to its start. */
    private static final double LEAST_PULL = 1e-5;
    /** Within this share of its usual distance, a cost's penalty is a square. */
    private static final double SLACK = 0.3;

    private static final double LEAST_SHARE = 1e-3;
    private static final int REWEIGHTINGS = 25;
    private static final int ITERATIONS = 30;
    private static final double SETTLED = 1e-4;

    private final List<Parameter> parameters;
    private final double[] costs;
    private final double[] residuals;
    private final int[] free;
    private final double[][] sensitivities;

    /** @param sensitivities by the index of each parameter that may move */
    LinearModel(List<Parameter> parameters, double[] costs, double[] residuals, Map<Integer, double[]> sensitivities) {
        this.parameters = parameters;
        this.costs = costs;
        this.residuals = residuals;
        free = sensitivities.keySet().stream().mapToInt(Integer::intValue).toArray();
        this.sensitivities = sensitivities.values().toArray(double[][]::new);
    }

    /**
     * What it costs a parameter to stray its usual distance from its start: as much as a row that is off by the usual
     * amount. So exact rows are followed wherever they lead, and rough ones only where many agree.
     */
    double pull(Loss loss) {
        return Math.max(
                LEAST_PULL, loss.of(residualsAt(minimise(loss, 0))) / Math.max(1, residuals.length - free.length));
    }

    /** The price of having moved from the starts. It grows with the distance and not its square, so few costs move. */
    double penalty(double[] trial, double pull) {
        return pull
                * Arrays.stream(free)
                        .mapToDouble(
                                index -> Math.hypot(SLACK, parameters.get(index).stray(trial[index])) - SLACK)
                        .sum();
    }

    /** The costs, within their bounds, at which the loss and the penalty are least together. */
    double[] minimise(Loss loss, double pull) {
        RealVector steps = new ArrayRealVector(free.length);
        for (int pass = 0; pass < REWEIGHTINGS && free.length > 0; pass++) {
            double[] weights = loss.weights(residualsAt(costsAt(steps)));
            double[] springs = springs(costsAt(steps), pull);
            RealVector next = new LevenbergMarquardtOptimizer()
                    .withInitialStepBoundFactor(1)
                    .optimize(new LeastSquaresBuilder()
                            .start(steps)
                            .target(new double[residuals.length + 2 * free.length])
                            .model(at -> weighted(at, weights, springs))
                            .parameterValidator(this::bounded)
                            .checker((iteration, before, after) -> iteration >= ITERATIONS)
                            .maxIterations(Integer.MAX_VALUE)
                            .maxEvaluations(Integer.MAX_VALUE)
                            .build())
                    .getPoint();
            boolean settled = next.getLInfDistance(steps) < SETTLED;
            steps = next;
            if (settled) {
                break;
            }
        }
        return costsAt(steps);
    }

    /** The weights under which squares of the strays have the penalty's minimum. */
    private double[] springs(double[] trial, double pull) {
        return Arrays.stream(free)
                .mapToDouble(index -> Math.sqrt(
                        pull / 2 / Math.hypot(SLACK, parameters.get(index).stray(trial[index]))))
                .toArray();
    }

    double[] residualsAt(double[] trial) {
        double[] shares = shares(trial);
        return IntStream.range(0, shares.length)
                .mapToDouble(row -> residuals[row] + Math.log(shares[row]))
                .toArray();
    }

    /** Each row's time as a share of its present one. */
    private double[] shares(double[] trial) {
        double[] shares = new double[residuals.length];
        for (int row = 0; row < shares.length; row++) {
            double share = 1;
            for (int j = 0; j < free.length; j++) {
                int index = free[j];
                share += sensitivities[j][row]
                        * (trial[index] - costs[index])
                        / parameters.get(index).size(costs[index]);
            }
            shares[row] = Math.max(LEAST_SHARE, share);
        }
        return shares;
    }

    private double[] costsAt(RealVector steps) {
        double[] trial = costs.clone();
        for (int j = 0; j < free.length; j++) {
            trial[free[j]] = parameters.get(free[j]).moved(costs[free[j]], steps.getEntry(j));
        }
        return trial;
    }

    private RealVector bounded(RealVector steps) {
        double[] trial = costsAt(steps);
        return new ArrayRealVector(Arrays.stream(free)
                .mapToDouble(index -> parameters.get(index).step(costs[index], trial[index]))
                .toArray());
    }

    private Pair<RealVector, RealMatrix> weighted(RealVector steps, double[] weights, double[] springs) {
        int rows = residuals.length;
        double[] trial = costsAt(steps);
        double[] shares = shares(trial);
        RealVector values = new ArrayRealVector(rows + 2 * free.length);
        RealMatrix jacobian = new Array2DRowRealMatrix(rows + 2 * free.length, free.length);
        for (int row = 0; row < rows; row++) {
            values.setEntry(row, Math.sqrt(weights[row]) * (residuals[row] + Math.log(shares[row])));
        }
        for (int j = 0; j < free.length; j++) {
            RealVector column = new ArrayRealVector(rows + 2 * free.length);
            double growth = Math.exp(steps.getEntry(j));
            for (int row = 0; row < rows; row++) {
                column.setEntry(row, Math.sqrt(weights[row]) * sensitivities[j][row] * growth / shares[row]);
            }
            values.setEntry(rows + j, TETHER * steps.getEntry(j));
            column.setEntry(rows + j, TETHER);
            Parameter parameter = parameters.get(free[j]);
            values.setEntry(rows + free.length + j, springs[j] * parameter.stray(trial[free[j]]));
            column.setEntry(rows + free.length + j, springs[j] * parameter.firmness());
            // A cost that is pressed against its bound sits out, or the steps of the others would count on it.
            if (!parameter.isAtLeast(trial[free[j]]) || column.dotProduct(values) < 0) {
                jacobian.setColumnVector(j, column);
            }
        }
        return new Pair<>(values, jacobian);
    }
}
