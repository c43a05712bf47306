package io.fabrictwin.validation.refit;

import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.validation.fit.Calibration;
import io.fabrictwin.validation.fit.Calibrator;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.predict.Evidence;
import io.fabrictwin.validation.predict.ModelError;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/**
 * The twin's errors on what its fit never saw, beside those of {@link AlphaBeta}.
 *
 * @param families each predicted from a fit to the others
 * @param scales the larger scales of a family, predicted from a calibration on its smaller ones
 * @param error the spreads of both, which intervals are made from
 */
public record LeftOut(Scorecard families, Scorecard scales, ModelError error) {
    /** Distances from the largest measured job, as factors, at which an interval widens. */
    private static final List<Integer> DISTANCES = List.of(1, 8, 64);
    /** The most that is allowed for on the fast side without a row to show it. */
    private static final double MOST_UNSEEN = 0.1;

    /** @param times how much larger the job is than those of the calibration */
    private record Miss(MeasuredPoint row, double residual, double times) {
        ModelError.Regime regime() {
            return ModelError.Regime.of(row.point(), row.bytes());
        }
    }

    /** A family's larger scales after a calibration on the others. */
    private record Scaled(List<MeasuredPoint> seen, Evidence evidence, List<Miss> misses) {}

    static LeftOut measure(Pairing table, Calibrator calibrator) {
        Pairing clusters = PublishedTable.only(table, row -> !PublishedTable.isLargerScale(row));
        double[] residuals = calibrator
                .jointFit(PublishedTable.only(table, PublishedTable::isFitted), PublishedTable.parameters())
                .heldOut(clusters, PublishedTable::family);
        List<Miss> elsewhere = IntStream.range(0, residuals.length)
                .mapToObj(row -> new Miss(clusters.rows().get(row), residuals[row], 1))
                .toList();
        List<Scaled> scaled = table.rows().stream()
                .filter(PublishedTable::isLargerScale)
                .map(PublishedTable::family)
                .distinct()
                .map(family -> scale(
                        PublishedTable.only(
                                table, row -> PublishedTable.family(row).equals(family)),
                        calibrator))
                .toList();
        List<Miss> larger =
                scaled.stream().flatMap(family -> family.misses.stream()).toList();
        ModelError error = new ModelError(
                spreads(elsewhere),
                DISTANCES.stream()
                        .map(beyond -> new ModelError.AtScale(
                                beyond,
                                spreads(larger.stream()
                                        .filter(miss -> miss.times > beyond
                                                && DISTANCES.stream()
                                                        .noneMatch(next -> next > beyond && miss.times > next))
                                        .toList())))
                        .toList());
        return new LeftOut(families(elsewhere), scales(scaled, error), error);
    }

    private static Scaled scale(Pairing family, Calibrator calibrator) {
        Pairing seen = PublishedTable.only(family, row -> !PublishedTable.isLargerScale(row));
        Pairing larger = PublishedTable.only(family, PublishedTable::isLargerScale);
        Calibration calibration = calibrator.fit(seen, List.of());
        double[] residuals = calibrator.asTheyStand(larger.with(calibration.fitted().stream()
                .map(each -> Setting.stated(each.key(), each.value(), "the fit"))
                .toList()));
        return new Scaled(
                seen.rows(),
                calibration.evidence(),
                IntStream.range(0, residuals.length)
                        .mapToObj(i -> {
                            MeasuredPoint row = larger.rows().get(i);
                            return new Miss(
                                    row, residuals[i], calibration.evidence().scaleOf(row.facts(), nodes(row)));
                        })
                        .toList());
    }

    private static int nodes(MeasuredPoint row) {
        return row.point().plan().cluster().nodes();
    }

    private static Map<ModelError.Regime, ModelError.Spread> spreads(List<Miss> misses) {
        Map<ModelError.Regime, ModelError.Spread> spreads = new TreeMap<>();
        misses.stream()
                .filter(miss -> !PublishedTable.isAbnormal(miss.row))
                .collect(Collectors.groupingBy(Miss::regime))
                .forEach((regime, own) -> {
                    Percentile percentile = new Percentile().withEstimationType(Percentile.EstimationType.R_7);
                    percentile.setData(own.stream().mapToDouble(Miss::residual).toArray());
                    double faster = percentile.evaluate(97.5);
                    double slower = -percentile.evaluate(2.5);
                    // A few rows may all lie to one side by chance. A cluster is seldom much faster than its model.
                    spreads.put(
                            regime,
                            new ModelError.Spread(
                                    rounded(Math.max(faster, Math.min(slower / 2, MOST_UNSEEN))),
                                    rounded(Math.max(slower, faster))));
                });
        return spreads;
    }

    private static double rounded(double spread) {
        return Math.ceil(spread * 1000) / 1000;
    }

    /** A family's intervals are made from the other families' errors. */
    private static Scorecard families(List<Miss> all) {
        List<Scorecard.Line> lines = new ArrayList<>();
        for (String family : all.stream()
                .map(miss -> PublishedTable.family(miss.row))
                .distinct()
                .toList()) {
            Predicate<Miss> isOwn = miss -> PublishedTable.family(miss.row).equals(family);
            List<Miss> others = all.stream().filter(isOwn.negate()).toList();
            ModelError error = new ModelError(spreads(others), List.of());
            AlphaBeta baseline = new AlphaBeta(others.stream()
                    .map(Miss::row)
                    .filter(PublishedTable::isFitted)
                    .toList());
            lines.add(line(
                    family,
                    all.stream().filter(isOwn).toList(),
                    baseline,
                    miss -> error.onAnotherCluster(miss.regime())));
        }
        return new Scorecard("family left out", lines).withMedian();
    }

    private static Scorecard scales(List<Scaled> families, ModelError error) {
        List<Scorecard.Line> lines = new ArrayList<>();
        for (Scaled family : families) {
            family.misses.stream()
                    .collect(Collectors.groupingBy(
                            miss -> miss.row.measurement().source(), LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .forEach(log -> {
                        MeasuredPoint first = log.get(0).row;
                        String op = opOf(first);
                        lines.add(line(
                                PublishedTable.family(first) + ", " + op + ", " + nodes(first) + " nodes",
                                log,
                                new AlphaBeta(family.seen.stream()
                                        .filter(row -> opOf(row).equals(op))
                                        .toList()),
                                miss -> family.evidence.spread(
                                        error,
                                        miss.regime(),
                                        miss.row.facts(),
                                        nodes(miss.row),
                                        family.evidence.shift(),
                                        false)));
                    });
        }
        return new Scorecard("calibrated on 1 and 2 nodes", lines);
    }

    private static String opOf(MeasuredPoint row) {
        return row.keys().get(Column.text("workload.op"));
    }

    private static Scorecard.Line line(
            String name, List<Miss> misses, AlphaBeta baseline, Function<Miss, ModelError.Spread> interval) {
        List<MeasuredPoint> rows = misses.stream().map(Miss::row).toList();
        return new Scorecard.Line(
                name,
                rows.size(),
                Scorecard.Medians.of(
                        rows,
                        Scorecard.lookUp(
                                rows,
                                misses.stream().mapToDouble(Miss::residual).toArray())),
                Scorecard.Medians.of(rows, baseline::residual),
                OptionalInt.of((int) misses.stream()
                        .filter(miss -> interval.apply(miss).holds(miss.residual))
                        .count()));
    }
}
