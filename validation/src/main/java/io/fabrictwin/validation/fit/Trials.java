package io.fabrictwin.validation.fit;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Simulates the measured points under trial costs. Costs go by the parameters' order, and times by the rows'. */
final class Trials {
    /** Large enough to see through a clock of picoseconds, and small enough to stay under the same bottleneck. */
    private static final double NUDGE = 0.02;

    private static final int DIGITS = 10;
    private static final int REMEMBERED = 400;

    final List<Parameter> parameters;
    final List<MeasuredPoint> rows;

    private final double[] measured;
    private final List<Point> points;
    private final int[] pointOfRow;
    private final Engine engine;
    private final Batch batch;
    private final Map<List<Double>, Trial> remembered = new LinkedHashMap<>();
    private final Consumer<String> progress;
    private String stage = "Simulating the measured points";
    private long simulations;

    /** What one point gave, and which keys it read on the way. */
    private record Simulated(List<Row> jobs, Set<String> keysRead) {}

    private record Trial(List<Simulated> points) {}

    Trials(Pairing pairing, List<Parameter> parameters, Engine engine, Batch batch, Consumer<String> progress) {
        this.progress = progress;
        this.parameters = parameters;
        this.engine = engine;
        this.batch = batch;
        rows = pairing.rows();
        points = pairing.points();
        Map<Point, Integer> index = new HashMap<>();
        points.forEach(point -> index.put(point, index.size()));
        pointOfRow = rows.stream()
                .mapToInt(row -> Objects.requireNonNull(index.get(row.point())))
                .toArray();
        measured = rows.stream().mapToDouble(row -> row.timeUs().orElseThrow()).toArray();
    }

    /** Says what the next simulations are for. */
    void begin(String next) {
        stage = next;
    }

    double[] start() {
        return parameters.stream().mapToDouble(Parameter::start).toArray();
    }

    static double[] with(double[] costs, int parameter, double cost) {
        double[] changed = costs.clone();
        changed[parameter] = cost;
        return changed;
    }

    /** Log of simulated ÷ measured; not finite where the simulation gave no time. */
    double[] residuals(double[] costs) {
        return residuals(trial(costs, null, ""));
    }

    /** The residuals with one cost changed. Only the points that read it are simulated again. */
    double[] residuals(double[] costs, int parameter, double cost) {
        return residuals(trial(
                with(costs, parameter, cost),
                trial(costs, null, ""),
                parameters.get(parameter).key()));
    }

    /** The residual of each of some rows under costs of its own. */
    double[] residuals(List<Integer> some, List<double[]> costs) {
        List<Simulated> results = simulate(IntStream.range(0, some.size())
                .mapToObj(i -> rows.get(some.get(i)).point().with(settings(costs.get(i))))
                .toList());
        return IntStream.range(0, some.size())
                .mapToDouble(i -> residual(some.get(i), results.get(i)))
                .toArray();
    }

    /** By what share each row's time grows when the cost grows by its own size. */
    double[] sensitivity(double[] costs, int index) {
        Parameter parameter = parameters.get(index);
        double cost = costs[index];
        double nudge = Math.max(NUDGE * cost, 10 * NUDGE * parameter.grain());
        return secant(costs, index, cost + nudge <= parameter.most() ? cost + nudge : cost - nudge);
    }

    /** As {@link #sensitivity}, over the whole way to another cost. */
    double[] secant(double[] costs, int index, double cost) {
        double[] before = residuals(costs);
        double[] after = residuals(costs, index, cost);
        double step = (cost - costs[index]) / parameters.get(index).size(costs[index]);
        return IntStream.range(0, before.length)
                .mapToDouble(row -> Math.expm1(after[row] - before[row]) / step)
                .map(slope -> Double.isFinite(slope) ? slope : 0)
                .toArray();
    }

    private double[] residuals(Trial trial) {
        return IntStream.range(0, rows.size())
                .mapToDouble(row -> residual(row, trial.points.get(pointOfRow[row])))
                .toArray();
    }

    private double residual(int row, Simulated result) {
        return Math.log(rows.get(row).ownRow(result.jobs).find(Columns.TIME_US).orElse(Double.NaN) / measured[row]);
    }

    /** @param near a trial that differs only in the key {@code changed} */
    private Trial trial(double[] costs, @Nullable Trial near, String changed) {
        List<Double> name = Arrays.stream(costs).boxed().toList();
        Trial trial = remembered.remove(name);
        if (trial == null) {
            List<Setting> settings = settings(costs);
            IntPredicate stale =
                    point -> near == null || near.points.get(point).keysRead.contains(changed);
            Iterator<Simulated> fresh = simulate(IntStream.range(0, points.size())
                            .filter(stale)
                            .mapToObj(point -> points.get(point).with(settings))
                            .toList())
                    .iterator();
            List<Simulated> all = new ArrayList<>();
            for (int point = 0; point < points.size(); point++) {
                all.add(near == null || stale.test(point) ? fresh.next() : near.points.get(point));
            }
            trial = new Trial(all);
        }
        remembered.put(name, trial);
        if (remembered.size() > REMEMBERED) {
            remembered.remove(remembered.keySet().iterator().next());
        }
        return trial;
    }

    private List<Setting> settings(double[] costs) {
        return IntStream.range(0, costs.length)
                .filter(i -> costs[i] != parameters.get(i).start())
                .mapToObj(i -> Setting.stated(
                        parameters.get(i).key(), parameters.get(i).text(costs[i], DIGITS), "the fit"))
                .toList();
    }

    private List<Simulated> simulate(List<Point> trial) {
        progress.accept(stage + (simulations == 0 ? "" : "; " + Numbers.grouped(simulations) + " simulations so far"));
        simulations += trial.size();
        List<PointResult> results = batch.run(trial, point -> point.evaluate(engine));
        Set<String> fitted = parameters.stream().map(Parameter::key).collect(Collectors.toSet());
        return IntStream.range(0, trial.size())
                .mapToObj(i -> new Simulated(
                        results.get(i).outcome().rows().stream()
                                .map(Trials::timeOnly)
                                .toList(),
                        trial.get(i).keysUsed().stream()
                                .map(Key::name)
                                .filter(fitted::contains)
                                .collect(Collectors.toUnmodifiableSet())))
                .toList();
    }

    private static Row timeOnly(Row row) {
        Row job = Row.EMPTY.with(Columns.JOB, row.find(Columns.JOB).orElse(""));
        return row.find(Columns.TIME_US)
                .map(time -> job.with(Columns.TIME_US, time))
                .orElse(job);
    }
}
