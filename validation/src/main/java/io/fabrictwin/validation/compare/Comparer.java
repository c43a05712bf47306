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
import java.util.LinkedHashMap;
import java.util.List;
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
        Map<String, Set<String>> fittedByProfile = new HashMap<>();
        Map<Point, PointResult> simulated = new LinkedHashMap<>();
        List<ComparedPoint> compared = new ArrayList<>();
        for (MeasuredPoint row : pairing.rows()) {
            PointResult result = Objects.requireNonNull(resultOf.get(row.point()));
            Profile profile = row.point().profile();
            boolean fitted = fittedByProfile
                    .computeIfAbsent(profile.name(), name -> Evidence.fingerprintsOf(profile))
                    .contains(row.measurement().fingerprint());
            compared.add(compare(row, row.ownRow(result.outcome().rows()), fitted ? Role.FITTED : Role.PREDICTED));
            simulated.putIfAbsent(row.point(), new PointResult(row.keys(), result.label(), result.outcome()));
        }
        Ranking ranking = Rankings.of(pairing.rows(), compared);
        return new Result(
                new Comparison(compared, ranking, tolerancePercent, pairing.notes(), pairing.warnings()),
                List.copyOf(simulated.values()));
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
