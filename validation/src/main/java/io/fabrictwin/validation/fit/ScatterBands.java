package io.fabrictwin.validation.fit;

import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.predict.ModelError;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The spread of rows about a fit, in a few bands of size. */
final class ScatterBands {
    private static final int MOST_BANDS = 4;
    private static final int FEWEST_IN_A_BAND = 10;
    /** Large collectives scatter far less than the rest, so this many make a band of their own. */
    private static final int FEWEST_LARGE = 3;
    /** No measurement is more exact than this, whatever a fit to it says. */
    private static final double LEAST = 0.001;
    /** An outlier counts as no further off than this, since it may be a fault of the measurement. */
    private static final double GLITCH = Math.log(1.5);

    private record Miss(long bytes, double residual) {}

    private ScatterBands() {}

    /** Each band's standard deviation of log time, by its largest size. */
    static NavigableMap<Long, Double> of(List<MeasuredPoint> rows, double[] residuals, int parameters) {
        Set<Integer> outliers = Residuals.outliers(residuals, parameters);
        boolean collectives = rows.stream().allMatch(MeasuredPoint::isCollective);
        List<Miss> misses = IntStream.range(0, residuals.length)
                // A collective's steps between protocols are real, and recur at other scales.
                .filter(row -> collectives || !outliers.contains(row) || Math.abs(residuals[row]) < GLITCH)
                .mapToObj(row -> new Miss(
                        rows.get(row).bytes(),
                        outliers.contains(row) ? Math.min(GLITCH, Math.abs(residuals[row])) : residuals[row]))
                .sorted(Comparator.comparingLong(Miss::bytes))
                .toList();
        double overfit = (double) misses.size() / Math.max(1, misses.size() - parameters);
        int large = (int)
                misses.stream().filter(miss -> miss.bytes >= ModelError.LARGE).count();
        int split = misses.size() - (collectives && large >= FEWEST_LARGE ? large : 0);
        NavigableMap<Long, Double> scatter = new TreeMap<>();
        addBands(misses.subList(0, split), overfit, scatter);
        addBands(misses.subList(split, misses.size()), overfit, scatter);
        return scatter;
    }

    private static void addBands(List<Miss> misses, double overfit, Map<Long, Double> scatter) {
        int perBand = Math.max(FEWEST_IN_A_BAND, misses.size() / MOST_BANDS);
        int first = 0;
        for (int end = 1; end <= misses.size(); end++) {
            boolean full = end - first >= perBand
                    && misses.size() - end >= perBand
                    && misses.get(end).bytes > misses.get(end - 1).bytes;
            if (full || end == misses.size()) {
                double meanSquare = misses.subList(first, end).stream()
                        .mapToDouble(miss -> miss.residual * miss.residual)
                        .average()
                        .orElseThrow();
                scatter.put(misses.get(end - 1).bytes, Math.max(LEAST, Math.sqrt(meanSquare * overfit)));
                first = end;
            }
        }
    }
}
