package io.fabrictwin.validation.fit;

import io.fabrictwin.model.units.Numbers;
import java.util.Collection;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Lowers the loss from given costs: it solves a {@link LinearModel}, checks the step by simulation, and repeats. */
final class Descent {
    private static final int MOST_STEPS = 12;
    private static final int MOST_HALVINGS = 3;

    /** A step that gains less than this share of one row's loss moves the costs by a fraction of their errors. */
    private static final double WORTHWHILE = 0.1;

    /** Nor is a step worth its simulations for less than this share of the whole loss. */
    private static final double LEAST_GAIN = 0.01;

    private static final double NEGLIGIBLE = 1e-9;

    private final Trials trials;

    Descent(Trials trials) {
        this.trials = trials;
    }

    double[] from(double[] start, Collection<Integer> free, Loss loss) {
        double[] costs = start;
        for (int step = 0; step < MOST_STEPS && !free.isEmpty(); step++) {
            double[] residuals = trials.residuals(costs);
            double now = loss.of(residuals);
            if (!Double.isFinite(now)) {
                break;
            }
            double enough = Math.max(WORTHWHILE / residuals.length, LEAST_GAIN) * now + NEGLIGIBLE;
            report(free.size(), residuals);
            LinearModel model = trials.linearised(costs, free);
            double pull = model.pull(loss);
            double before = now + model.penalty(costs, pull);
            ToDoubleFunction<double[]> gainAt =
                    trial -> before - loss.of(trials.residuals(trial)) - model.penalty(trial, pull);
            double[] next = model.minimise(loss, pull);
            if (before - loss.of(model.residualsAt(next)) - model.penalty(next, pull) < enough) {
                break;
            }
            for (int i = 0; i < MOST_HALVINGS && gainAt.applyAsDouble(next) <= 0; i++) {
                next = halfway(costs, next);
            }
            double gain = gainAt.applyAsDouble(next);
            costs = gain > 0 ? next : costs;
            if (gain < enough) {
                break;
            }
        }
        return costs;
    }

    private double[] halfway(double[] from, double[] to) {
        return IntStream.range(0, from.length)
                .mapToDouble(i -> trials.parameters
                        .get(i)
                        .moved(from[i], trials.parameters.get(i).step(from[i], to[i]) / 2))
                .toArray();
    }

    private void report(int free, double[] residuals) {
        trials.begin("Fitting " + free + (free == 1 ? " parameter" : " parameters") + ", with a median error of "
                + Numbers.fixed(Residuals.summary(residuals).medianPercent(), 1) + "%");
    }
}
