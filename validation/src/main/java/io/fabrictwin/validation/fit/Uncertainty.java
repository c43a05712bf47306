package io.fabrictwin.validation.fit;

import io.fabrictwin.validation.compare.ErrorSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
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

    private static final int MOST_BANDS = 4;
    private static final int FEWEST_IN_A_BAND = 10;

    /** No measurement is more exact than this, whatever a fit to it says. */
    private static final double LEAST_SCATTER = 0.001;

    /** An outlier this far off is a fault of the measurement. A nearer one may be the model's, so it widens intervals. */
    private static final double GLITCH = Math.log(1.5);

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

    /** Leaves each row out in turn, refits the linear model to the others, and simulates the row under those costs. */
    Optional<ErrorSummary> holdOut() {
        List<Integer> rows = new ArrayList<>();
        List<double[]> refits = new ArrayList<>();
        for (int row = 0; row < residuals.length; row++) {
            RealVector pull = inverse.operate(slopes.get(row));
            double leverage = pull.dotProduct(slopes.get(row));
            if (leverage < MOST_LEVERAGE) {
                double[] refit = costs.clone();
                for (int j = 0; j < free.size(); j++) {
                    int index = free.get(j);
                    Parameter parameter = trials.parameters.get(index);
                    refit[index] = parameter.clamp(costs[index]
                            + parameter.size(costs[index]) * pull.getEntry(j) * residuals[row] / (1 - leverage));
                }
                rows.add(row);
                refits.add(refit);
            }
        }
        double[] heldOut = Arrays.stream(trials.residuals(rows, refits))
                .filter(Double::isFinite)
                .toArray();
        return heldOut.length == 0 ? Optional.empty() : Optional.of(Residuals.summary(heldOut));
    }

    /** The spread of the rows about the fit, in a few bands of size, each by its largest size. */
    NavigableMap<Long, Double> scatter() {
        List<Integer> rows = IntStream.range(0, residuals.length)
                .filter(row -> !outliers.contains(row) || Math.abs(residuals[row]) < GLITCH)
                .boxed()
                .sorted(Comparator.comparingLong(this::bytes))
                .toList();
        double overfit = (double) rows.size() / Math.max(1, rows.size() - free.size());
        int perBand = Math.max(FEWEST_IN_A_BAND, rows.size() / MOST_BANDS);
        NavigableMap<Long, Double> scatter = new TreeMap<>();
        int first = 0;
        for (int end = 1; end <= rows.size(); end++) {
            boolean full = end - first >= perBand
                    && rows.size() - end >= perBand
                    && bytes(rows.get(end)) > bytes(rows.get(end - 1));
            if (full || end == rows.size()) {
                double meanSquare = rows.subList(first, end).stream()
                        .mapToDouble(row -> residuals[row] * residuals[row])
                        .average()
                        .orElseThrow();
                scatter.put(bytes(rows.get(end - 1)), Math.max(LEAST_SCATTER, Math.sqrt(meanSquare * overfit)));
                first = end;
            }
        }
        return scatter;
    }

    private long bytes(int row) {
        return trials.rows.get(row).bytes();
    }
}
