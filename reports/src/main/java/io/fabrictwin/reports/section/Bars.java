package io.fabrictwin.reports.section;

import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.analysis.Dimension;
import io.fabrictwin.reports.analysis.Metric;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Series;
import io.fabrictwin.reports.analysis.Source;
import io.fabrictwin.reports.chart.Band;
import io.fabrictwin.reports.chart.BarChart;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.Pen;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.compare.Interval;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A result for each series, where no swept key is a number. A point that failed keeps its place, and says how. */
final class Bars {
    private static final int MOST_BARS = 36;

    private final Results results;
    private final Emphasis emphasis;
    private final Map<List<Object>, List<Reading>> byPoint;

    Bars(Results results, Emphasis emphasis) {
        this.results = results;
        this.emphasis = emphasis;
        byPoint = Results.group(results.readings(), reading -> List.of(reading.series(), reading.at()));
    }

    /** A group for each point of the sweep or, with no sweep, a bar for each series. */
    Optional<Figure> acrossSweep(String name, Metric metric) {
        List<Reading> readings = results.readings().stream()
                .filter(reading -> reading.source() != Source.CHECKED)
                .toList();
        if (readings.stream().allMatch(reading -> metric.of(reading.row()).isEmpty())) {
            return Optional.empty();
        }
        List<BarChart.Group> groups = new ArrayList<>();
        List<Series> series = results.series();
        boolean grouped = !results.dimensions().isEmpty() && series.size() > 1;
        List<Series> shown = emphasis.keep(series, Stream::of, grouped ? Palette.SIZE : MOST_BARS);
        List<List<String>> places =
                readings.stream().map(Reading::at).distinct().toList();
        for (List<String> at :
                Emphasis.thinned(places, Math.max(2, MOST_BARS / shown.size()), emphasis.focus()::equals)) {
            String place = Words.join(
                    ", ",
                    results.dimensions().stream()
                            .map(each -> each.format(at.get(each.index())))
                            .toArray(String[]::new));
            if (grouped) {
                groups.add(new BarChart.Group(
                        place,
                        shown.stream()
                                .flatMap(each ->
                                        bar(each, at, metric, results.shortName(each), pen(each, shown)).stream())
                                .toList()));
            } else {
                shown.forEach(each -> bar(each, at, metric, "", Pens.of(results, each))
                        .ifPresent(bar -> groups.add(
                                new BarChart.Group(place.isEmpty() ? results.shortName(each) : place, List.of(bar)))));
            }
        }
        int bars = groups.stream().mapToInt(group -> group.bars().size()).sum();
        long points = readings.stream()
                .map(reading -> List.of(reading.series(), reading.at()))
                .distinct()
                .count();
        List<String> by = results.dimensions().isEmpty()
                ? List.of("arm")
                : results.dimensions().stream().map(Dimension::label).toList();
        return Optional.of(new Figure(
                name,
                metric.label() + (points == 1 ? "" : " by " + Words.list(by, "and", 4)),
                Words.join(
                        "; ",
                        Performance.provenance(results, readings),
                        bars < points ? bars + " of " + Words.count(points, "point") : ""),
                new BarChart(metric.label(), metric.unit(), groups, Band.of(results.hasSeedSpread()))));
    }

    /** A group for each metric, all of one unit, at one point. */
    Figure atPoint(String name, String title, List<Metric> metrics, List<String> at) {
        List<Series> shown = emphasis.keep(results.series(), Stream::of, Palette.SIZE);
        List<BarChart.Group> groups = metrics.stream()
                .map(metric -> new BarChart.Group(
                        metric.label(),
                        shown.stream()
                                .flatMap(each ->
                                        bar(each, at, metric, results.shortName(each), pen(each, shown)).stream())
                                .toList()))
                .toList();
        Unit unit = metrics.get(0).unit();
        return new Figure(
                name,
                title + results.where(at),
                Performance.provenance(results, results.leading()),
                new BarChart(unit == Unit.BYTES ? "Size" : "Time", unit, groups));
    }

    /** Past the palette's size, two of the series shown could have one colour of their own. */
    private Pen pen(Series series, List<Series> shown) {
        return results.series().size() > Palette.SIZE ? Pen.of(shown.indexOf(series)) : Pens.of(results, series);
    }

    private Optional<BarChart.Bar> bar(Series series, List<String> at, Metric metric, String legend, Pen pen) {
        List<Reading> all = byPoint.getOrDefault(List.of(series, at), List.of());
        Optional<Reading> found = all.stream()
                .filter(reading -> reading.source() != Source.CHECKED)
                .min(Comparator.comparing(Reading::source));
        if (found.isEmpty()) {
            return Optional.empty();
        }
        Row row = found.get().row();
        Status status = all.stream().map(Reading::status).reduce(Status.OK, Status::worse);
        boolean onlyMeasured = found.get().source() == Source.MEASURED
                && !results.from(Source.SIMULATED).isEmpty();
        boolean drawn = metric.of(row).isPresent() && status != Status.HANG;
        Interval interval = drawn ? metric.band(row, results.hasSeedSpread()) : new Interval(0, 0);
        List<Double> measured = all.stream()
                .filter(reading -> reading.source() == Source.MEASURED && reading != found.get())
                .flatMap(reading -> metric.of(reading.row()).stream().boxed())
                .toList();
        String label = Words.join(
                ", ",
                drawn ? metric.format(row) : "",
                status == Status.OK ? "" : Words.join(": ", drawn ? "" : legend, status.toString()),
                onlyMeasured ? "measured" : "",
                metric.isExtrapolated(row) ? "extrapolated" : "");
        return Optional.of(new BarChart.Bar(
                legend,
                pen,
                drawn ? metric.of(row).orElse(0) : 0,
                interval.low(),
                interval.high(),
                measured,
                label,
                status != Status.OK));
    }
}
