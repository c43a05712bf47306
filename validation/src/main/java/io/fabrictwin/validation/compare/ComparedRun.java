package io.fabrictwin.validation.compare;

import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The simulated side of a comparison as a run, for reports. */
public final class ComparedRun {
    private ComparedRun() {}

    public static Run of(Pairing pairing, List<PointResult> simulated, String engine, String command) {
        Map<String, StudySummary.Parameter> parameters = new TreeMap<>();
        Set<String> series = new HashSet<>();
        pairing.rows().stream()
                .filter(row -> series.add(row.series()))
                .forEach(row -> row.point().parameters().forEach(each -> parameters.putIfAbsent(each.key(), each)));
        StudySummary summary = new StudySummary(
                pairing.name(),
                "How close is the twin to " + String.join(", ", pairing.sources()) + "?",
                List.copyOf(parameters.values()),
                Measurements.arms(simulated),
                Measurements.sweep(simulated));
        return Run.of(engine, command, summary, List.of(), simulated);
    }
}
