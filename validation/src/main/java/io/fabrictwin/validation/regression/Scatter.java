package io.fabrictwin.validation.regression;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * The noise in some curves, as a standard deviation. A real change is smooth over sizes or has a few steps, and noise is
 * neither, so it is read from how far each value lies off the line between its neighbours.
 *
 * @param samples how many values it rests on; too few give a deviation of 0
 */
public record Scatter(double deviation, int samples) {
    private static final int FEWEST = 6;

    /** A normal distribution's median absolute value, in deviations. */
    private static final double MEDIAN_OF_NORMAL = 0.6745;

    private static final double STEP_DEVIATIONS = 4;
    private static final double UNTOUCHED = 0.02;

    public static Scatter of(List<double[]> curves) {
        double[] bends = curves.stream()
                .flatMapToDouble(curve -> IntStream.range(1, curve.length - 1)
                        .mapToDouble(i -> Math.abs(curve[i - 1] - 2 * curve[i] + curve[i + 1]) / Math.sqrt(6)))
                .toArray();
        if (bends.length < FEWEST) {
            return new Scatter(0, bends.length);
        }
        double step = STEP_DEVIATIONS * new Median().evaluate(bends) / MEDIAN_OF_NORMAL;
        double meanSquare = Arrays.stream(bends)
                .filter(bend -> bend <= step)
                .map(bend -> bend * bend)
                .average()
                .orElse(0);
        double[] sizes = curves.stream()
                .flatMapToDouble(Arrays::stream)
                .map(Math::abs)
                .sorted()
                .toArray();
        // Noise does not leave a quarter of the values untouched. The bends are then the change's own steps.
        boolean quiet = sizes[sizes.length / 4] < UNTOUCHED * Math.sqrt(meanSquare);
        return new Scatter(quiet ? 0 : Math.sqrt(meanSquare), bends.length);
    }

    /** How far noise alone takes the highest of so many values, in all but {@code risk} of runs. */
    double reach(int values, double risk) {
        // Neighbouring bends share two of their three values, which about halves the degrees of freedom.
        return deviation == 0
                ? 0
                : deviation * new TDistribution(samples / 2.0).inverseCumulativeProbability(1 - risk / values);
    }
}
