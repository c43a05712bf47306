package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.result.Status;
import java.util.List;

/** Finds what, besides time, the series differ in: stalls, bytes moved, memory. */
public final class Costs {
    private Costs() {}

    /** Columns of times and bytes, a workload's own included, in which two series differ at some point. */
    public static List<Metric> of(Results results) {
        List<Reading> simulated = results.from(Source.SIMULATED).stream()
                .filter(reading -> reading.status() != Status.HANG)
                .toList();
        return simulated.stream()
                .flatMap(reading -> reading.row().cells().keySet().stream())
                .distinct()
                .filter(column -> column.endsWith("_bytes") || column.endsWith("_us"))
                .filter(column -> !column.contains(".") && !column.equals(Metric.TIME.column()))
                .map(Metric::named)
                .filter(metric -> differs(simulated, metric))
                .toList();
    }

    public static boolean differs(List<Reading> readings, Metric metric) {
        return Results.group(readings, Reading::at).values().stream().anyMatch(rivals -> {
            var range = rivals.stream()
                    .flatMapToDouble(reading -> metric.of(reading.row()).stream())
                    .summaryStatistics();
            return range.getMax() > 1.01 * range.getMin();
        });
    }
}
