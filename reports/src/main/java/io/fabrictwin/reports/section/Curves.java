package io.fabrictwin.reports.section;

import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.analysis.Dimension;
import io.fabrictwin.reports.analysis.Metric;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Series;
import io.fabrictwin.reports.analysis.Source;
import io.fabrictwin.reports.analysis.Ties;
import io.fabrictwin.reports.chart.Band;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.LineChart;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.Pen;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.compare.Interval;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A result against a numeric swept key. Other keys become more curves while those stay readable, then more charts. */
final class Curves {
    private static final int MOST_CHARTS = 6;
    private static final int MOST_DOTS = 400;
    private static final int MOST_MARKED = 40;
    private static final int MOST_NAMES = 10;

    private record Identity(Series series, String rest) {}

    private final Results results;
    private final Emphasis emphasis;
    private final Dimension x;
    private final boolean fewSeries;
    private final Set<List<Object>> unsafe;
    private final List<Dimension> inLegend = new ArrayList<>();
    private final List<Dimension> inTitle = new ArrayList<>();

    Curves(Results results, Emphasis emphasis, Dimension x) {
        this.results = results;
        this.emphasis = emphasis;
        this.x = x;
        unsafe = results.from(Source.CHECKED).stream()
                .filter(reading -> reading.status() == Status.HANG || reading.status() == Status.RACE)
                .map(reading -> List.of(reading.series(), reading.at()))
                .collect(Collectors.toSet());
        long curves =
                results.series().stream().filter(series -> !series.isBaseline()).count();
        fewSeries = curves <= Palette.SIZE;
        for (Dimension other : results.dimensions()) {
            if (other != x && (curves == 1 || curves * other.values().size() <= Palette.SIZE)) {
                inLegend.add(other);
                curves *= other.values().size();
            } else if (other != x) {
                inTitle.add(other);
            }
        }
    }

    /** The size, or else the numeric dimension with the most values. */
    static Optional<Dimension> axis(Results results) {
        ToLongFunction<Dimension> values =
                each -> results.leading().stream().map(each::cell).distinct().count();
        return results.dimensions().stream()
                .filter(Dimension::numeric)
                .max(Comparator.comparing((Dimension each) -> values.applyAsLong(each) > 1)
                        .thenComparing(Dimension::isSize)
                        .thenComparingLong(values));
    }

    List<Figure> figures(String name, Metric metric) {
        List<Reading> plotted = results.readings().stream()
                .filter(reading ->
                        reading.source() != Source.CHECKED && !x.cell(reading).isEmpty())
                .filter(reading -> metric.of(reading.row()).isPresent())
                .toList();
        var facets = Results.group(plotted, reading -> Results.describe(reading.at(), inTitle)).entrySet().stream()
                .filter(facet -> facet.getValue().stream()
                        .anyMatch(reading ->
                                reading.source() == results.leading().get(0).source()))
                .toList();
        List<Figure> figures = new ArrayList<>();
        String focus = emphasis.focus().isEmpty() ? "" : Results.describe(emphasis.focus(), inTitle);
        for (var facet :
                Emphasis.thinned(facets, MOST_CHARTS, each -> each.getKey().equals(focus))) {
            var curves = Results.group(
                    facet.getValue(),
                    reading -> new Identity(reading.series(), Results.describe(reading.at(), inLegend)));
            List<Identity> current = curves.keySet().stream()
                    .filter(identity -> !identity.series().isBaseline())
                    .toList();
            List<LineChart.Series> baselines = new ArrayList<>();
            List<LineChart.Series> series = new ArrayList<>();
            List<List<Identity>> shown = emphasis.keep(
                    equal(current, curves, metric), alike -> alike.stream().map(Identity::series), Palette.SIZE);
            int drawn = shown.stream().mapToInt(List::size).sum();
            for (List<Identity> alike : shown) {
                Identity identity = alike.get(0);
                Pen pen = inLegend.isEmpty() && fewSeries ? Pens.of(results, identity.series()) : Pen.of(series.size());
                String label = label(alike);
                series.add(curve(
                        label.isEmpty() ? results.study().name() : label,
                        pen,
                        curves.getOrDefault(identity, List.of()),
                        metric));
                List<Reading> pinned =
                        curves.get(new Identity(new Series(identity.series().arm(), Series.BASELINE), identity.rest()));
                if (pinned != null) {
                    baselines.add(curve("", pen.faded(), pinned, metric));
                }
            }
            if (series.isEmpty()) {
                continue;
            }
            series.addAll(0, baselines);
            String subtitle = Words.join(
                    "; ",
                    Performance.provenance(results, facet.getValue()),
                    baselines.isEmpty() ? "" : "pale lines are the baseline",
                    current.size() > drawn ? drawn + " of " + Words.count(current.size(), "curve") : "",
                    facets.size() > MOST_CHARTS
                            ? "one of " + Words.count(facets.size(), "combination") + ", all in results.csv"
                            : "");
            figures.add(new Figure(
                    name,
                    Words.join(" at ", metric.label() + " by " + x.label(), facet.getKey()),
                    subtitle,
                    LineChart.of(x.isSize() ? "Size" : x.column(), x.unit(), metric.label(), metric.unit(), series)
                            .shading(Band.of(results.hasSeedSpread()))));
        }
        return figures;
    }

    /** Equal curves are drawn as one, unless they have measurements or baselines of their own. */
    private List<List<Identity>> equal(List<Identity> current, Map<Identity, List<Reading>> curves, Metric metric) {
        boolean pinned = current.size() < curves.size();
        Map<Identity, List<Reading>> ordered = new HashMap<>();
        curves.forEach((identity, own) -> ordered.put(
                identity, own.stream().sorted(Comparator.comparing(x::cell)).toList()));
        return Ties.group(
                current,
                identity -> ordered.getOrDefault(identity, List.of()),
                (one, other) -> !pinned
                        && one.source() == Source.SIMULATED
                        && other.source() == Source.SIMULATED
                        && x.cell(one).equals(x.cell(other))
                        && Ties.tie(metric, one, other)
                        && mark(one, metric, 1) == mark(other, metric, 1));
    }

    private String label(List<Identity> alike) {
        List<Identity> named = emphasis.keep(alike, identity -> Stream.of(identity.series()), MOST_NAMES);
        List<String> names = named.stream()
                .map(identity -> Words.join(", ", results.name(identity.series()), identity.rest()))
                .toList();
        return String.join("; ", names)
                + (alike.size() > named.size() ? "; " + (alike.size() - named.size()) + " more" : "")
                + (alike.size() > 1 ? " (equal)" : "");
    }

    private LineChart.Series curve(String name, Pen pen, List<Reading> readings, Metric metric) {
        return results.from(Source.SIMULATED).isEmpty()
                ? new LineChart.Series(name, pen, dots(readings, Source.MEASURED, metric), List.of())
                : new LineChart.Series(
                        name, pen, dots(readings, Source.SIMULATED, metric), dots(readings, Source.MEASURED, metric));
    }

    private List<LineChart.Dot> dots(List<Reading> readings, Source source, Metric metric) {
        List<Reading> ordered = readings.stream()
                .filter(reading -> reading.source() == source)
                .sorted(Comparator.comparingDouble(reading -> Double.parseDouble(x.cell(reading))))
                .toList();
        return Words.thinned(ordered, MOST_DOTS).stream()
                .map(reading -> {
                    Interval interval = metric.band(reading.row(), results.hasSeedSpread());
                    return new LineChart.Dot(
                            Double.parseDouble(x.cell(reading)),
                            metric.of(reading.row()).orElseThrow(),
                            interval.low(),
                            interval.high(),
                            mark(reading, metric, ordered.size()),
                            "");
                })
                .toList();
    }

    private Pen.Mark mark(Reading reading, Metric metric, int dots) {
        if (reading.status() != Status.OK || unsafe.contains(List.of(reading.series(), reading.at()))) {
            return Pen.Mark.CROSS;
        }
        if (reading.source() == Source.MEASURED) {
            return Pen.Mark.MEASURED;
        }
        if (metric.isExtrapolated(reading.row())) {
            return Pen.Mark.HOLLOW;
        }
        return dots > MOST_MARKED ? Pen.Mark.NONE : Pen.Mark.DOT;
    }
}
