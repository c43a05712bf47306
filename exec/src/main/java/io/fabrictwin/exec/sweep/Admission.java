package io.fabrictwin.exec.sweep;

import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.WorkForecast;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/** Counts every point of a sweep before any is simulated, so that the last cannot be refused after hours on the rest. */
public final class Admission {
    private static final double LONG_SECONDS = 60;

    private Admission() {}

    /**
     * Returns the seconds that each point will take, roughly.
     *
     * @param log hears of the points that will take minutes, and of those that can never fit in memory, which keep their rows
     */
    public static ToDoubleFunction<Point> require(List<Point> points, Simulator simulator, Consumer<String> log) {
        Map<Point, WorkForecast> forecasts = new LinkedHashMap<>();
        for (Point point : points) {
            forecasts.put(point, WorkMeter.part(forecasts.size(), points.size(), () -> point.ask(simulator::admit)));
        }
        List<String> shortages = new ArrayList<>();
        forecasts.forEach((point, forecast) -> forecast.shortage()
                .ifPresent(shortage -> shortages.add("at the point '" + point.label() + "', " + shortage.summary())));
        if (points.size() > 1 && !shortages.isEmpty()) {
            log.accept("warning: " + shortages.get(0)
                    + (shortages.size() > 1 ? ". " + (shortages.size() - 1) + " more points do not fit either" : ""));
        }
        List<Map.Entry<Point, WorkForecast>> slow = forecasts.entrySet().stream()
                .filter(entry -> entry.getValue().seconds() >= LONG_SECONDS)
                .sorted(Comparator.comparingDouble(entry -> -entry.getValue().seconds()))
                .toList();
        if (!slow.isEmpty()) {
            WorkForecast slowest = slow.get(0).getValue();
            log.accept("note: "
                    + (points.size() > 1 ? "the point '" + slow.get(0).getKey().label() + "'" : "this")
                    + " will take about " + TerminalProgress.duration(slowest.seconds()) + ": "
                    + String.join(", and ", slowest.causes())
                    + (slow.size() > 1 ? ". " + (slow.size() - 1) + " more will take over a minute each." : "."));
        }
        return point -> Objects.requireNonNull(forecasts.get(point)).seconds();
    }
}
