package io.fabrictwin.validation.compare;

import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Profile;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.predict.Evidence;
import io.fabrictwin.validation.predict.Predictions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Simulates measured points, and sets the two side by side. */
public final class Comparer {
    private final Engine engine;
    private final Batch batch;

    /** @param simulated each point's result */
    public record Result(Comparison comparison, List<PointResult> simulated) {}

    public Comparer(Engine engine, Batch batch) {
        this.engine = engine;
        this.batch = batch;
    }

    /** @param tolerancePercent the most error that any point may have; null for no limit */
    public Result compare(Pairing pairing, @Nullable Double tolerancePercent) {
        List<Point> points = pairing.points();
        List<PointResult> results = batch.run(points, point -> Predictions.evaluate(point, engine));
        Map<Point, PointResult> resultOf = new HashMap<>();
        for (int i = 0; i < points.size(); i++) {
            resultOf.put(points.get(i), results.get(i));
        }
        Set<MeasuredPoint> fitted = fitted(pairing);
        Map<Point, PointResult> simulated = new LinkedHashMap<>();
        List<ComparedPoint> compared = new ArrayList<>();
        for (MeasuredPoint row : pairing.rows()) {
            PointResult result = Objects.requireNonNull(resultOf.get(row.point()));
            compared.add(compare(
                    row, row.ownRow(result.outcome().rows()), fitted.contains(row) ? Role.FITTED : Role.PREDICTED));
            simulated.putIfAbsent(row.point(), new PointResult(row.keys(), result.label(), result.outcome()));
        }
        Ranking ranking = Rankings.of(pairing.rows(), compared);
        return new Result(
                new Comparison(compared, ranking, tolerancePercent, pairing.notes(), pairing.warnings()),
                List.copyOf(simulated.values()));
    }

    /** The rows that a fit used, and those between them in the same log, which are no test either. */
    private static Set<MeasuredPoint> fitted(Pairing pairing) {
        Map<String, Set<String>> fingerprints = new HashMap<>();
        Set<MeasuredPoint> fitted = new HashSet<>();
        for (List<MeasuredPoint> sweep : pairing.sweeps()) {
            Profile profile = sweep.get(0).point().profile();
            Set<String> known = fingerprints.computeIfAbsent(profile.name(), name -> Evidence.fingerprintsOf(profile));
            List<MeasuredPoint> used = sweep.stream()
                    .filter(row -> known.contains(row.measurement().fingerprint()))
                    .toList();
            LongSummaryStatistics sizes =
                    used.stream().mapToLong(MeasuredPoint::bytes).summaryStatistics();
            fitted.addAll(used);
            sweep.stream()
                    .filter(row -> row.measurement().isFromBenchmark()
                            && row.bytes() > sizes.getMin()
                            && row.bytes() < sizes.getMax())
                    .forEach(fitted::add);
        }
        return fitted;
    }

    private static ComparedPoint compare(MeasuredPoint measured, Row simulated, Role role) {
        return new ComparedPoint(
                measured.keys(),
                measured.series(),
                measured.bytes(),
                measured.timeUs().orElse(null),
                simulated.find(Columns.TIME_US).orElse(null),
                simulated
                        .find(Columns.TIME_US_LOW)
                        .map(low -> new Interval(low, simulated.get(Columns.TIME_US_HIGH)))
                        .orElse(null),
                measured.measurement().status(),
                simulated.get(Columns.STATUS),
                role,
                simulated.find(Columns.BOTTLENECK).orElse(""),
                simulated.find(Columns.EXTRAPOLATED).orElse(""),
                measured.measurement().origin().toString());
    }
}
