package io.fabrictwin.validation.fit;

import io.fabrictwin.model.units.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** The reasons for which a finished fit is thrown away, and the profile keeps its starting values. */
final class Objections {
    /** A link that would have to pass its rate by less than this may only have been rounded. */
    private static final double EXCESS = 1.1;
    /** A held-out log is worse off if its median error grows by this many points, and by half. */
    private static final double WORSE_PERCENT = 5;

    private Objections() {}

    /** Whether the rows want a link that is faster than its stated rate. */
    static Optional<String> unphysical(Trials trials, double[] costs) {
        List<Integer> links = IntStream.range(0, costs.length)
                .filter(index -> trials.parameters.get(index).floor() > 0
                        && trials.parameters.get(index).isAtLeast(costs[index]))
                .boxed()
                .toList();
        double[] residuals = trials.residuals(costs);
        for (int link : links) {
            double[] bound = trials.sensitivity(costs, link);
            // The rows whose time is mostly this link's.
            double[] excess = IntStream.range(0, bound.length)
                    .filter(row -> bound[row] > 0.5)
                    .mapToDouble(row -> Math.exp(residuals[row]))
                    .toArray();
            double factor = excess.length == 0 ? 1 : new Median().evaluate(excess);
            Parameter parameter = trials.parameters.get(link);
            if (factor > EXCESS) {
                return Optional.of("the measurements need " + parameter.key() + " at about "
                        + parameter.text(costs[link] / factor, 3) + ", above the " + parameter.text(costs[link], 3)
                        + " that it can carry. Either that rate or the count of links is stated wrongly, or the model misses"
                        + " something that the library does");
            }
        }
        return Optional.empty();
    }

    /** Whether a fit to the other logs predicts some log clearly worse than the starting values do. */
    static Optional<String> harmful(Trials trials, HoldOut holdOut) {
        double[] start = trials.residuals(trials.start());
        for (Set<Integer> log : holdOut.groups()) {
            double before = median(start, log);
            double after = median(holdOut.residuals(), log);
            if (after > before + Math.max(WORSE_PERCENT, before / 2)) {
                return Optional.of("a fit to the other logs is " + Numbers.fixed(after, 1) + "% off on "
                        + trials.rows.get(log.iterator().next()).series() + ", where the starting values are "
                        + Numbers.fixed(before, 1)
                        + "% off. The logs disagree in a way that the model cannot follow; calibrate"
                        + " on those that match your job, or name the parameters with --fit");
            }
        }
        return Optional.empty();
    }

    private static double median(double[] residuals, Set<Integer> rows) {
        return Residuals.summary(
                        rows.stream().mapToDouble(row -> residuals[row]).toArray())
                .medianPercent();
    }
}
