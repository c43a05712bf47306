package io.fabrictwin.validation.compare;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** Compares the order of the arms, pair by pair, wherever several were measured at one point. */
final class Rankings {
    /** Arms measured closer than this, or than their stated spread, have no order. */
    private static final double TIE_PERCENT = 2;

    private record Arm(String name, double measuredUs, double simulatedUs, double spreadPercent) {}

    private record Timed(double measuredUs, double simulatedUs, double spreadPercent) {}

    private Rankings() {}

    /** The two lists go together, row by row. */
    static Ranking of(List<MeasuredPoint> rows, List<ComparedPoint> points) {
        Map<Row, Map<String, List<Timed>>> byPlace = new LinkedHashMap<>();
        for (int i = 0; i < points.size(); i++) {
            ComparedPoint point = points.get(i);
            Double measured = point.measuredUs();
            Double simulated = point.simulatedUs();
            if (measured != null && simulated != null) {
                byPlace.computeIfAbsent(point.keys().with(Columns.ARM, ""), place -> new LinkedHashMap<>())
                        .computeIfAbsent(point.keys().get(Columns.ARM), arm -> new ArrayList<>())
                        .add(new Timed(
                                measured, simulated, rows.get(i).measurement().spreadPercent()));
            }
        }
        int pairs = 0;
        int ties = 0;
        List<String> reversals = new ArrayList<>();
        for (Map.Entry<Row, Map<String, List<Timed>>> place : byPlace.entrySet()) {
            List<Arm> arms = place.getValue().entrySet().stream()
                    .map(arm -> arm(arm.getKey(), arm.getValue()))
                    .sorted(Comparator.comparingDouble(Arm::measuredUs))
                    .toList();
            for (int i = 0; i < arms.size(); i++) {
                Arm faster = arms.get(i);
                for (Arm slower : arms.subList(i + 1, arms.size())) {
                    pairs++;
                    double gap = (slower.measuredUs / faster.measuredUs - 1) * 100;
                    if (gap <= Math.max(TIE_PERCENT, Math.max(faster.spreadPercent, slower.spreadPercent))) {
                        ties++;
                    } else if (faster.simulatedUs >= slower.simulatedUs) {
                        reversals.add(reversal(place.getKey(), faster, slower, gap));
                    }
                }
            }
        }
        return new Ranking(pairs, ties, reversals);
    }

    private static Arm arm(String name, List<Timed> repeats) {
        return new Arm(
                name,
                new Median()
                        .evaluate(
                                repeats.stream().mapToDouble(Timed::measuredUs).toArray()),
                repeats.get(0).simulatedUs,
                repeats.stream().mapToDouble(Timed::spreadPercent).max().orElse(0));
    }

    private static String reversal(Row place, Arm faster, Arm slower, double gapPercent) {
        String where = place.cells().entrySet().stream()
                .map(cell -> cell.getKey() + "=" + cell.getValue())
                .collect(Collectors.joining(", "));
        return slower.name + " took " + Numbers.fixed(gapPercent, 1) + "% longer than " + faster.name
                + (where.isEmpty() ? "" : " at " + where) + ", but the twin has it "
                + (faster.simulatedUs == slower.simulatedUs ? "level." : "faster.");
    }
}
