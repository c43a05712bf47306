package io.fabrictwin.validation.fit;

import io.fabrictwin.validation.compare.ErrorSummary;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;

/** The errors of a finished fit, by the usual linear theory, which takes the rows' errors to be independent. */
final class Uncertainty {
    /** Keeps the normal equations solvable. A parameter that they do not determine gets a huge error. */
    private static final double RIDGE = 1e-10;

    /** A row above this leverage determines some parameter alone, so the others cannot predict it. */
    private static final double MOST_LEVERAGE = 0.98;

    private final Trials trials;
    private final double[] costs;
    private final List<Integer> free;
    private final Set<Integer> outliers;
    private final double[] residuals;
    private final List<RealVector> slopes;
    private final RealMatrix inverse;
    private final double variance;

    Uncertainty(Trials trials, double[] costs, List<Integer> free, Set<Integer> outliers) {
        this.trials = trials;
        this.costs = costs;
        this.free = free;
        this.outliers = outliers;
        residuals = trials.residuals(costs);
        List<double[]> columns =
                free.stream().map(index -> trials.sensitivity(costs, index)).toList();
        // A matrix cannot be empty, so with nothing free it has one column of zeros.
        int width = Math.max(1, free.size());
        slopes = IntStream.range(0, residuals.length)
                .<RealVector>mapToObj(row -> new ArrayRealVector(Arrays.copyOf(
                        columns.stream()
                                .mapToDouble(column -> outliers.contains(row) ? 0 : column[row])
                                .toArray(),
                        width)))
                .toList();
        RealMatrix normal = slopes.stream()
                .map(slope -> slope.outerProduct(slope))
                .reduce(MatrixUtils.createRealIdentityMatrix(width).scalarMultiply(RIDGE), RealMatrix::add);
        inverse = new LUDecomposition(normal, 0).getSolver().getInverse();
        variance = IntStream.range(0, residuals.length)
                        .filter(row -> !outliers.contains(row))
                        .mapToDouble(row -> residuals[row] * residuals[row])
                        .sum()
                / degreesOfFreedom();
    }

    int degreesOfFreedom() {
        return Math.max(1, residuals.length - outliers.size() - free.size());
    }

    /** The standard error of a parameter's cost; 0 for one that is not free. */
    double error(int index) {
        int j = free.indexOf(index);
        return j < 0
                ? 0
                : Math.sqrt(variance * Math.abs(inverse.getEntry(j, j)))
                        * trials.parameters.get(index).size(costs[index]);
    }

    /** What each row's error would be if the linear model were fitted to the others. */
    Optional<ErrorSummary> holdOut() {
        double[] heldOut = IntStream.range(0, residuals.length)
                .mapToDouble(row -> {
                    double leverage = inverse.operate(slopes.get(row)).dotProduct(slopes.get(row));
                    return leverage < MOST_LEVERAGE ? residuals[row] / (1 - leverage) : Double.NaN;
                })
                .filter(Double::isFinite)
                .toArray();
        return heldOut.length == 0 ? Optional.empty() : Optional.of(Residuals.summary(heldOut));
    }
}
