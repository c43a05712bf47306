package io.fabrictwin.reports.section;

import io.fabrictwin.reports.analysis.Limit;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Series;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.StackedShares;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.text.Unit;
import java.util.List;
import java.util.Map;

/** Where the time goes: the chain of events that ends last, split by what each was waiting for. */
final class CriticalPaths {
    private static final int MOST_BARS = 12;
    private static final double VISIBLE = 0.005;

    private CriticalPaths() {}

    /** @param acrossSweep whether to add other points of the exhibits' series, as far as there is room */
    static Section section(Results results, List<Reading> exhibits, boolean acrossSweep) {
        Map<Series, List<Reading>> bySeries = Results.group(results.leading(), Reading::series);
        List<Reading> shown = exhibits.stream()
                .flatMap(exhibit -> Emphasis.thinned(
                        (acrossSweep && bySeries.size() >= exhibits.size()
                                        ? bySeries.getOrDefault(exhibit.series(), List.of())
                                        : List.of(exhibit))
                                .stream()
                                        .filter(reading -> !reading.telemetry()
                                                        .criticalPath()
                                                        .isEmpty()
                                                && reading.isTimed())
                                        .toList(),
                        MOST_BARS / exhibits.size(),
                        reading -> reading.at().equals(exhibit.at()))
                        .stream())
                .toList();
        List<StackedShares.Bar> bars = shown.stream()
                .map(reading -> {
                    Map<String, Double> shares = reading.criticalPath();
                    shares.values().removeIf(share -> share < VISIBLE);
                    return new StackedShares.Bar(results.label(reading), Unit.MICROSECONDS, reading.timeUs(), shares);
                })
                .toList();
        List<Content> blocks = bars.isEmpty()
                ? List.of()
                : List.of(
                        new Content.Chart(new Figure(
                                "critical-path",
                                "The critical path, by cause",
                                Performance.provenance(results, shown)
                                        + "; the chain of events that ends last, and what it was waiting for",
                                new StackedShares("Time", "Cause", bars))),
                        new Content.Bullets(bars.stream()
                                .flatMap(bar -> bar.shares().keySet().stream())
                                .distinct()
                                .flatMap(cause ->
                                        Limit.meaning(cause).map(meaning -> cause + ": " + meaning + ".").stream())
                                .toList()));
        return new Section(Section.Topic.HARDWARE, "Where the time goes", blocks);
    }
}
