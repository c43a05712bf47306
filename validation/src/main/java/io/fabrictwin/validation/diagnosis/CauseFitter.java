package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.validation.pairing.MeasuredPoint;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.UnivariateFunction;
import org.apache.commons.math3.analysis.solvers.BrentSolver;

/** Finds the value or the severity at which a suspect best explains the change, in few simulations. */
final class CauseFitter {
    /** An effect below this is none. */
    private static final double NEGLIGIBLE = 0.005;

    private static final double PRECISION = 0.1;
    private static final int MOST_TRIALS = 40;

    /** The step in severity over which each point's slope is taken. */
    private static final double STEP = 1.2;

    private final Experiments experiments;
    private final List<MeasuredPoint> rows;
    private final double[] healthy;
    private final double[] wanted;
    private final int[] all;
    private final int telling;

    /** @param wanted the logarithm of how much longer each row took */
    CauseFitter(Experiments experiments, List<MeasuredPoint> rows, double[] wanted) {
        this.experiments = experiments;
        this.rows = rows;
        this.wanted = wanted;
        healthy = experiments.logTimes(rows, "");
        all = IntStream.range(0, rows.size()).toArray();
        double most = Arrays.stream(wanted).max().orElseThrow();
        // Of the points that changed about the most, the smallest is the quickest to simulate.
        telling = Arrays.stream(all)
                .filter(i -> wanted[i] >= most - 0.25 * Math.abs(most))
                .boxed()
                .min(Comparator.comparingLong(i -> rows.get(i).bytes()))
                .orElseThrow();
    }

    /** Empty if the suspect cannot slow the point that changed most. */
    Optional<CauseFit> fit(Suspect suspect) {
        return suspect instanceof Suspect.Graded graded ? grade(graded) : choose((Suspect.Discrete) suspect);
    }

    /** Screens the settings on a few points, and tries the best two on all. */
    private Optional<CauseFit> choose(Suspect.Discrete suspect) {
        int[] probes = IntStream.of(telling, 0, all.length / 2, 3 * all.length / 4)
                .distinct()
                .toArray();
        Map<List<Double>, String> distinct = new LinkedHashMap<>();
        for (String setting : suspect.settings()) {
            if (effects(new int[] {telling}, setting).get(0) > NEGLIGIBLE) {
                distinct.putIfAbsent(effects(probes, setting), setting);
            }
        }
        return distinct.entrySet().stream()
                .sorted(Comparator.comparingDouble(entry -> error(probes, entry.getKey())))
                .limit(2)
                .flatMap(entry -> evaluate(suspect, new FaultSetting(suspect.name(), entry.getValue()), 0).stream())
                .min(Comparator.comparingDouble(CauseFit::error));
    }

    /** Matches the telling point alone. */
    private Optional<CauseFit> grade(Suspect.Graded suspect) {
        UnivariateFunction excess = log -> {
            double effect = effects(
                            new int[] {telling}, suspect.at(Math.exp(log)).setting())
                    .get(0);
            return (Double.isNaN(effect) ? 0 : effect) - wanted[telling];
        };
        double least = Math.log(suspect.least());
        double most = Math.log(suspect.most());
        if (excess.value(most) < 0) {
            return Optional.empty();
        }
        double severity = Math.exp(
                excess.value(least) >= 0 ? least : new BrentSolver(PRECISION).solve(MOST_TRIALS, excess, least, most));
        return evaluate(suspect, suspect.at(severity), severity);
    }

    /** A Gauss-Newton step over all the points, which takes the telling point's own noise out of the severity. */
    CauseFit refine(CauseFit fit) {
        if (!(fit.suspect() instanceof Suspect.Graded suspect)) {
            return fit;
        }
        List<Double> further = effects(all, suspect.at(STEP * fit.severity()).setting());
        double along = 0;
        double length = 0;
        for (int i : all) {
            double slope = further.get(i) - fit.effects().get(i);
            along += slope * (wanted[i] - fit.effects().get(i));
            length += slope * slope;
        }
        if (!(length > 0)) {
            return fit;
        }
        double severity = fit.severity() * Math.pow(STEP, Math.max(-4, Math.min(4, along / length)));
        return evaluate(suspect, suspect.at(severity), severity)
                .filter(next -> next.error() < fit.error())
                .orElse(fit);
    }

    private Optional<CauseFit> evaluate(Suspect suspect, FaultSetting cause, double severity) {
        List<Double> effects = effects(all, cause.setting());
        double error = error(all, effects);
        return Double.isNaN(error)
                ? Optional.empty()
                : Optional.of(new CauseFit(suspect, cause, severity, effects, error));
    }

    private List<Double> effects(int[] some, String setting) {
        double[] times =
                experiments.logTimes(Arrays.stream(some).mapToObj(rows::get).toList(), setting);
        return IntStream.range(0, some.length)
                .mapToObj(i -> times[i] - healthy[some[i]])
                .toList();
    }

    private double error(int[] some, List<Double> effects) {
        return rootMeanSquare(IntStream.range(0, some.length).mapToDouble(i -> effects.get(i) - wanted[some[i]]));
    }

    static double rootMeanSquare(DoubleStream values) {
        return Math.sqrt(values.map(value -> value * value).average().orElse(0));
    }
}
