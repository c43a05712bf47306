package io.fabrictwin.validation.fit;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.predict.Evidence;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One fit to many clusters. A parameter belongs to one built-in profile, and is shared by the rows of all that inherit it,
 * so a library's costs are fitted once for every cluster that runs the library.
 */
public final class JointFit {
    private static final int DIGITS = 4;

    private final Engine engine;
    private final Batch batch;
    private final Consumer<String> progress;
    private final List<Shared> shared = new ArrayList<>();
    private final Trials trials;
    private final List<Integer> free;

    /**
     * @param file the part of a built-in profile that holds the value, as its settings' origins name it
     * @param start what the value would be with no measurement, and is drawn towards
     */
    public record Shared(String file, String key, Node start) {}

    /** @param rows those whose time it moves */
    public record Value(Shared parameter, String text, List<MeasuredPoint> rows) {}

    /** @param residuals log of simulated ÷ measured, for each row */
    @SuppressWarnings("ArrayRecordComponent")
    public record Result(List<Value> values, double[] residuals) {}

    JointFit(Pairing pairing, List<Shared> wanted, Engine engine, Batch batch, Consumer<String> progress) {
        this.engine = engine;
        this.batch = batch;
        this.progress = progress;
        Candidates candidates = new Candidates(pairing);
        List<Parameter> parameters = new ArrayList<>();
        for (Shared each : wanted) {
            parameters.add(candidates.shared(each.file, each.key, each.start).orElseThrow(() -> each.start
                    .origin()
                    .error("no row reads " + each.key + " from " + each.file + "; remove it")));
            shared.add(each);
        }
        trials = new Trials(pairing, parameters, engine, batch, progress);
        free = IntStream.range(0, parameters.size()).boxed().toList();
    }

    /** Descends from the values that the profiles have. */
    public Result fit() {
        double[] given = free.stream()
                .mapToDouble(index -> trials.parameters.get(index).clamp(trials.given()[index]))
                .toArray();
        double[] costs = new Descent(trials).from(given, free, trials.loss);
        Map<Integer, double[]> effects = trials.sensitivities(costs, free);
        List<Value> values = new ArrayList<>();
        effects.forEach((index, effect) -> values.add(new Value(
                shared.get(index),
                trials.parameters.get(index).text(costs[index], DIGITS),
                IntStream.range(0, effect.length)
                        .filter(row -> Math.abs(effect[row]) > Directions.NOTABLE)
                        .mapToObj(trials.rows::get)
                        .toList())));
        return new Result(values, trials.residuals(costs));
    }

    /**
     * The residual of each of some rows, under a fit that saw none of its group.
     *
     * @param rows they need not be among those of the fit
     */
    public double[] heldOut(Pairing rows, Function<MeasuredPoint, Object> group) {
        trials.begin("Leaving out each family in turn");
        double[] given = trials.given();
        Map<Object, double[]> costs = HoldOut.refits(trials, given, free, trials.loss, group);
        return new Trials(rows, trials.parameters, engine, batch, progress)
                .residuals(IntStream.range(0, rows.rows().size())
                        .mapToObj(row -> new Trials.Ask(
                                row, costs.getOrDefault(group.apply(rows.rows().get(row)), given)))
                        .toList());
    }

    /** The record of the fit for the rows of one profile. Its parameters' errors are part of the measured model error. */
    public static Evidence evidence(Pairing rows, double[] residuals) {
        return Evidence.of(rows, residuals.length, ScatterBands.of(rows.rows(), residuals, 0), 0, List.of());
    }
}
