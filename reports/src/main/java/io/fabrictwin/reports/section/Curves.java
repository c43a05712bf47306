package io.fabrictwin.reports.section;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.analysis.Dimension;
import io.fabrictwin.reports.analysis.Metric;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Series;
import io.fabrictwin.reports.analysis.Source;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.LineChart;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.Pen;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.compare.Interval;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A result against a numeric swept key. Other keys become more curves while those stay readable, then more charts. */
final class Curves {
    private static final int MOST_CHARTS = 6;
    private static final int MOST_DOTS = 400;
    private static final int MOST_MARKED = 40;

    private record Identity(Series series, String rest) {}

    private final Results results;
    private final Dimension x;
    private final List<Dimension> inLegend = new ArrayList<>();
    private final List<Dimension> inTitle = new ArrayList<>();

    Curves(Results results, Dimension x) {
        this.results = results;
        this.x = x;
        long curves = results.series().size();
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
        return results.dimensions().stream()
                .filter(Dimension::numeric)
                .max(Comparator.comparing(Dimension::isSize)
                        .thenComparingInt(each -> each.values().size()));
    }

    List<Figure> figures(String name, Metric metric) {
        List<Reading> plotted = results.readings().stream()
                .filter(reading ->
                        reading.source() != Source.CHECKED && !x.cell(reading).isEmpty())
                .filter(reading -> metric.of(reading.row()).isPresent())
                .toList();
        var facets = List.copyOf(Results.group(plotted, reading -> Results.describe(reading.at(), inTitle))
                .entrySet());
        List<Figure> figures = new ArrayList<>();
        for (var facet : Words.thinned(facets, MOST_CHARTS)) {
            var curves = Results.group(
                    facet.getValue(),
                    reading -> new Identity(reading.series(), Results.describe(reading.at(), inLegend)));
            List<LineChart.Series> series = new ArrayList<>();
            for (var curve : Words.thinned(List.copyOf(curves.entrySet()), Palette.SIZE)) {
                Identity identity = curve.getKey();
                Pen pen = inLegend.isEmpty() && results.series().size() <= Palette.SIZE
                        ? Pens.of(results, identity.series())
                        : Pen.of(series.size());
                String label = Words.join(", ", results.name(identity.series()), identity.rest());
                series.add(new LineChart.Series(
                        label.isEmpty() ? results.study().name() : label,
                        pen,
                        dots(curve.getValue(), results.leading().get(0).source(), metric),
                        results.from(Source.SIMULATED).isEmpty()
                                ? List.of()
                                : dots(curve.getValue(), Source.MEASURED, metric)));
            }
            String subtitle = Words.join(
                    "; ",
                    Performance.provenance(results, facet.getValue()),
                    curves.size() > Palette.SIZE ? Palette.SIZE + " of " + Words.count(curves.size(), "curve") : "",
                    facets.size() > MOST_CHARTS
                            ? "one of " + Words.count(facets.size(), "combination") + ", all in results.csv"
                            : "");
            figures.add(new Figure(
                    name,
                    Words.join(" at ", metric.label() + " by " + x.label(), facet.getKey()),
                    subtitle,
                    LineChart.of(x.isSize() ? "Size" : x.column(), x.unit(), metric.label(), metric.unit(), series)));
        }
        return figures;
    }

    private List<LineChart.Dot> dots(List<Reading> readings, Source source, Metric metric) {
        List<Reading> ordered = readings.stream()
                .filter(reading -> reading.source() == source)
                .sorted(Comparator.comparingDouble(reading -> Double.parseDouble(x.cell(reading))))
                .toList();
        return Words.thinned(ordered, MOST_DOTS).stream()
                .map(reading -> {
                    Interval interval = metric.interval(reading.row());
                    return new LineChart.Dot(
                            Double.parseDouble(x.cell(reading)),
                            metric.of(reading.row()).orElseThrow(),
                            interval.low(),
                            interval.high(),
                            mark(reading, ordered.size()),
                            "");
                })
                .toList();
    }

    private static Pen.Mark mark(Reading reading, int dots) {
        if (reading.status() != Status.OK) {
            return Pen.Mark.CROSS;
        }
        if (reading.source() == Source.MEASURED) {
            return Pen.Mark.MEASURED;
        }
        if (reading.row().find(Columns.EXTRAPOLATED).isPresent()) {
            return Pen.Mark.HOLLOW;
        }
        return dots > MOST_MARKED ? Pen.Mark.NONE : Pen.Mark.DOT;
    }
}
