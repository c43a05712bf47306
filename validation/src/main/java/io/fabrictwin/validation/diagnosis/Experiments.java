package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Simulates points under a setting, and remembers each result. */
final class Experiments {
    private record Question(Point point, String setting) {}

    private final Engine engine;
    private final Batch batch;
    private final Map<Question, List<Row>> answers = new HashMap<>();

    Experiments(Engine engine, Batch batch) {
        this.engine = engine;
        this.batch = batch;
    }

    /**
     * Each point's rows; none where the setting is impossible, as NVLS is without an NVSwitch.
     *
     * @param setting empty for the healthy cluster
     */
    List<List<Row>> rows(List<Point> points, String setting) {
        List<Point> open = points.stream()
                .distinct()
                .filter(point -> !answers.containsKey(new Question(point, setting)))
                .toList();
        Iterator<PointResult> results =
                batch.run(open, point -> evaluate(point, setting)).iterator();
        open.forEach(point -> answers.put(
                new Question(point, setting), results.next().outcome().rows()));
        return points.stream()
                .map(point -> answers.getOrDefault(new Question(point, setting), List.of()))
                .toList();
    }

    /** The logarithm of each row's time; NaN where there is none. */
    double[] logTimes(List<MeasuredPoint> measured, String setting) {
        List<List<Row>> rows = rows(measured.stream().map(MeasuredPoint::point).toList(), setting);
        return IntStream.range(0, rows.size())
                .mapToDouble(i -> rows.get(i).isEmpty()
                        ? Double.NaN
                        : Math.log(measured.get(i)
                                .ownRow(rows.get(i))
                                .find(Columns.TIME_US)
                                .orElse(Double.NaN)))
                .toArray();
    }

    private PointResult evaluate(Point point, String setting) {
        try {
            return (setting.isEmpty() ? point : point.assigning(List.of(setting))).evaluate(engine);
        } catch (BadInputException impossible) {
            return new PointResult(
                    Row.EMPTY, "", new Outcome(List.of(), List.of(), List.of(), Telemetry.NONE, List.of()));
        }
    }
}
