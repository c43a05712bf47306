package io.fabrictwin.exec.explore;

import io.fabrictwin.exec.sweep.Sweep;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.reports.analysis.Exploration.Lever;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What better hardware would do for a point: each of its rates and latencies, improved alone. */
public final class Levers {
    /** A rate times this and a time divided by it are the same improvement, so their gains compare. */
    private static final double FACTOR = 1.25;

    private record Change(String key, String value, String words) {}

    private Levers() {}

    /** The largest gain first. */
    public static List<Lever> of(Point point, PointResult now, Objective objective, Sweep simulator) {
        Settings settings = point.settings();
        List<Change> changes = point.keysUsed().stream()
                .filter(Cluster.keys()::contains)
                .filter(key -> settings.setting(key.name()).isPresent())
                .flatMap(key -> improved(key, settings).stream())
                .toList();
        List<PointResult> results = simulator.run(changes.stream()
                .map(change -> point.with(change.key(), change.value()))
                .toList());
        double before = objective.of(now);
        return IntStream.range(0, changes.size())
                .mapToObj(i -> new Lever(
                        changes.get(i).key(),
                        changes.get(i).words(),
                        100 * (1 - objective.of(results.get(i)) / before)))
                .filter(lever -> Double.isFinite(lever.gainPercent()))
                .sorted(Comparator.comparingDouble(lever -> -lever.gainPercent()))
                .toList();
    }

    private static Optional<Change> improved(Key<?> key, Settings settings) {
        Object value = settings.get(key);
        ValueType.Shape shape = key.type().shape();
        if (shape == ValueType.Shape.RATE && value instanceof Double rate && rate != Rate.UNLIMITED) {
            return Optional.of(new Change(key.name(), Rate.exact(rate * FACTOR), "25% higher"));
        }
        if (shape == ValueType.Shape.TIME && value instanceof Long time && time > 0) {
            return Optional.of(new Change(key.name(), Time.exact(Math.round(time / FACTOR)), "20% lower"));
        }
        return Optional.empty();
    }
}
