package io.fabrictwin.validation.fit;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Simulates the measured points under trial costs. Costs go by the parameters' order, and times by the rows'.
 *
 * <p>A point is simulated again only when a cost that it reads has changed.
 */
final class Trials {
    private static final int DIGITS = 10;
    private static final int REMEMBERED = 100_000;

    final List<Parameter> parameters;
    final List<MeasuredPoint> rows;
    final Loss loss;

    private final double[] measured;
    /** For each row, the parameters that its point reads. */
    private final List<List<Integer>> read;

    private final Engine engine;
    private final Batch batch;
    private final Consumer<String> progress;
    private final Slopes slopes;
    private final Map<Trial, List<Row>> remembered = new HashMap<>();
    private String stage = "Simulating the measured points";
    private long simulations;

    /** One row under some costs. */
    @SuppressWarnings("ArrayRecordComponent")
    record Ask(int row, double[] costs) {}

    /** @param costs of the parameters that the point reads */
    private record Trial(Point point, List<Integer> parameters, List<Double> costs) {}

    Trials(Pairing pairing, List<Parameter> parameters, Engine engine, Batch batch, Consumer<String> progress) {
        this.progress = progress;
        this.parameters = parameters;
        this.engine = engine;
        this.batch = batch;
        rows = pairing.rows();
        loss = Loss.robust(rows);
        measured = rows.stream().mapToDouble(row -> row.timeUs().orElseThrow()).toArray();
        read = rows.stream().map(row -> parametersOf(row.point())).toList();
        slopes = new Slopes(this);
    }

    private List<Integer> parametersOf(Point point) {
        Set<String> used = point.keysUsed().stream().map(Key::name).collect(Collectors.toSet());
        Settings settings = point.settings();
        return IntStream.range(0, parameters.size())
                .filter(index -> used.contains(parameters.get(index).key())
                        && parameters.get(index).appliesTo(settings))
                .boxed()
                .toList();
    }

    /** Says what the next simulations are for. */
    void begin(String next) {
        stage = next;
    }

    double[] start() {
        return parameters.stream().mapToDouble(Parameter::start).toArray();
    }

    double[] given() {
        return parameters.stream().mapToDouble(Parameter::given).toArray();
    }

    List<Integer> readBy(int row) {
        return read.get(row);
    }

    static double[] with(double[] costs, int parameter, double cost) {
        double[] changed = costs.clone();
        changed[parameter] = cost;
        return changed;
    }

    /** Log of simulated ÷ measured; not finite where the simulation gave no time. */
    double[] residuals(double[] costs) {
        return residuals(IntStream.range(0, rows.size())
                .mapToObj(row -> new Ask(row, costs))
                .toList());
    }

    double[] residuals(List<Ask> asks) {
        if (remembered.size() > REMEMBERED) {
            remembered.clear();
        }
        List<Trial> trials = asks.stream().map(this::trial).toList();
        simulate(trials.stream()
                .distinct()
                .filter(trial -> !remembered.containsKey(trial))
                .toList());
        return IntStream.range(0, asks.size())
                .mapToDouble(i -> {
                    int row = asks.get(i).row;
                    Row job = rows.get(row).ownRow(Objects.requireNonNull(remembered.get(trials.get(i))));
                    return Math.log(job.find(Columns.TIME_US).orElse(Double.NaN) / measured[row]);
                })
                .toArray();
    }

    /** By what share each row's time grows when the cost grows by its own size. */
    double[] sensitivity(double[] costs, int index) {
        return Objects.requireNonNull(sensitivities(costs, List.of(index)).get(index));
    }

    Map<Integer, double[]> sensitivities(double[] costs, Collection<Integer> some) {
        return slopes.at(costs, some);
    }

    /** As {@link #sensitivity}, over the whole way to another cost. */
    double[] secant(double[] costs, int index, double cost) {
        double[] before = residuals(costs);
        double[] after = residuals(with(costs, index, cost));
        double step = (cost - costs[index]) / parameters.get(index).size(costs[index]);
        return IntStream.range(0, before.length)
                .mapToDouble(row -> Math.expm1(after[row] - before[row]) / step)
                .map(slope -> Double.isFinite(slope) ? slope : 0)
                .toArray();
    }

    /** The rows' times as linear in these parameters, near these costs. */
    LinearModel linearised(double[] costs, Collection<Integer> free) {
        return new LinearModel(parameters, costs, residuals(costs), sensitivities(costs, free));
    }

    private Trial trial(Ask ask) {
        List<Integer> own = read.get(ask.row);
        return new Trial(
                rows.get(ask.row).point(),
                own,
                own.stream().map(index -> ask.costs[index]).toList());
    }

    private Point point(Trial trial) {
        List<Setting> settings = new ArrayList<>();
        for (int i = 0; i < trial.parameters.size(); i++) {
            Parameter parameter = parameters.get(trial.parameters.get(i));
            if (trial.costs.get(i) != parameter.given()) {
                settings.add(Setting.stated(parameter.key(), parameter.text(trial.costs.get(i), DIGITS), "the fit"));
            }
        }
        return settings.isEmpty() ? trial.point : trial.point.with(settings);
    }

    private void simulate(List<Trial> trials) {
        if (trials.isEmpty()) {
            return;
        }
        progress.accept(stage + (simulations == 0 ? "" : "; " + Numbers.grouped(simulations) + " simulations so far"));
        simulations += trials.size();
        List<PointResult> results = batch.run(trials.stream().map(this::point).toList(), this::timesOf);
        for (int i = 0; i < trials.size(); i++) {
            remembered.put(trials.get(i), results.get(i).outcome().rows());
        }
    }

    /** A batch may hold thousands of results, so each keeps only its times. */
    private PointResult timesOf(Point point) {
        List<Row> times = point.evaluate(engine).outcome().rows().stream()
                .map(row -> {
                    Row job = Row.EMPTY.with(Columns.JOB, row.find(Columns.JOB).orElse(""));
                    return row.find(Columns.TIME_US)
                            .map(time -> job.with(Columns.TIME_US, time))
                            .orElse(job);
                })
                .toList();
        return new PointResult(
                Row.EMPTY, point.label(), new Outcome(times, List.of(), List.of(), Telemetry.NONE, List.of()));
    }
}
