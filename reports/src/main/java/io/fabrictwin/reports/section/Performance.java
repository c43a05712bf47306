package io.fabrictwin.reports.section;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.reports.analysis.Costs;
import io.fabrictwin.reports.analysis.Dimension;
import io.fabrictwin.reports.analysis.Metric;
import io.fabrictwin.reports.analysis.Reading;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.Sensitivity;
import io.fabrictwin.reports.analysis.Source;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.LineChart;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.Pen;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.compare.Interval;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The charts of the results, and their table. */
public final class Performance {
    private static final Set<String> UNLISTED = Set.of("arm", "engine", "status", "time_us_low", "time_us_high");

    private static final List<String> ORDER =
            Columns.FIXED.stream().map(Column::name).toList();

    private final Results results;
    private final Emphasis emphasis;
    private final Bars bars;

    public Performance(Results results, Emphasis emphasis) {
        this.results = results;
        this.emphasis = emphasis;
        bars = new Bars(results, emphasis);
    }

    public Section charts() {
        List<String> focus = emphasis.focus();
        List<Figure> figures = new ArrayList<>();
        Metric main = results.mainMetric();
        if (!main.equals(Metric.TIME)) {
            figures.addAll(figures("bandwidth", main));
        }
        figures.addAll(figures("time", Metric.TIME));
        Optional<Figure> step = StepBreakdown.figure(results);
        step.ifPresent(figures::add);
        Metric bound = Metric.named(Columns.BOUND_US.name());
        if (results.from(Source.SIMULATED).stream()
                .anyMatch(reading -> bound.of(reading.row()).isPresent())) {
            figures.add(bars.atPoint(
                    "bound", "Expected time, and the hardware's bound", List.of(Metric.TIME, bound), focus));
        }
        if (step.isEmpty() && doorbellsMatter()) {
            figures.addAll(figures("doorbells", Metric.DOORBELLS));
        }
        Map<Unit, List<Metric>> costs = Costs.of(results).stream()
                .filter(cost -> !cost.equals(Metric.MEMORY) && !cost.equals(bound))
                .collect(Collectors.groupingBy(Metric::unit));
        if (step.isEmpty() && costs.containsKey(Unit.MICROSECONDS)) {
            figures.add(bars.atPoint("delays", "Stalls and delays", costs.get(Unit.MICROSECONDS), focus));
        }
        if (costs.containsKey(Unit.BYTES)) {
            figures.add(bars.atPoint("bytes", "Bytes moved", costs.get(Unit.BYTES), focus));
        }
        if (Costs.of(results).contains(Metric.MEMORY)) {
            figures.addAll(figures("peak-memory", Metric.MEMORY));
        }
        return new Section(
                Section.Topic.CHARTS,
                "Results",
                figures.stream().<Content>map(Content.Chart::new).toList());
    }

    /** Columns that are the same in every row are said once, above it. */
    public Section table() {
        List<Reading> readings = results.readings();
        Set<String> keys = results.dimensions().stream().map(Dimension::column).collect(Collectors.toSet());
        List<Metric> varying = new ArrayList<>();
        List<String> constant = new ArrayList<>();
        readings.stream()
                .flatMap(reading -> reading.row().cells().keySet().stream())
                .distinct()
                .filter(column -> !UNLISTED.contains(column) && !keys.contains(column))
                .sorted(Comparator.comparingInt(
                        column -> ORDER.contains(column) ? ORDER.indexOf(column) : ORDER.size()))
                .map(Metric::named)
                .forEach(metric -> {
                    List<String> texts = readings.stream()
                            .map(reading -> cell(metric, reading.row()).text())
                            .distinct()
                            .limit(2)
                            .toList();
                    if (texts.size() == 1 && !metric.equals(Metric.TIME)) {
                        constant.add(metric.noun() + " " + texts.get(0));
                    } else {
                        varying.add(metric);
                    }
                });
        List<String> header = new ArrayList<>(List.of("Point", "Engine", "Status"));
        varying.forEach(metric -> header.add(metric.label()));
        List<Content> blocks = new ArrayList<>();
        blocks.add(Content.Table.of("Every point, as in results.csv", header, readings, reading -> {
                    List<Cell> cells = new ArrayList<>(Cell.row(
                            results.label(reading),
                            reading.row()
                                    .find(Columns.ENGINE)
                                    .orElse(reading.run().engine())));
                    cells.add(Cell.verdict(reading.status().toString(), reading.status() == Status.OK));
                    varying.forEach(metric -> cells.add(cell(metric, reading.row())));
                    return cells;
                })
                .upright());
        if (!constant.isEmpty()) {
            blocks.add(new Content.Paragraph("The same throughout: " + String.join("; ", constant) + "."));
        }
        return new Section(Section.Topic.SETUP, "The numbers", blocks);
    }

    public static Section sensitivity(Sensitivity sensitivity, StudySummary study) {
        Dimension varied = sensitivity.varied();
        List<LineChart.Series> series = new ArrayList<>();
        for (Sensitivity.Curve curve : Words.thinned(sensitivity.curves(), Palette.SIZE)) {
            String doorbells = curve.readings()
                    .get(0)
                    .row()
                    .find(Columns.DOORBELLS)
                    .map(count -> Words.count(count, "doorbell"))
                    .orElse("");
            List<LineChart.Dot> dots = curve.readings().stream()
                    .map(reading ->
                            LineChart.Dot.at(Double.parseDouble(varied.cell(reading)), reading.timeUs(), Pen.Mark.DOT))
                    .toList();
            series.add(new LineChart.Series(
                    Words.join(": ", curve.name(), doorbells), Pen.of(series.size()), dots, List.of()));
        }
        String assumed = study.parameters().stream()
                .filter(parameter -> parameter.key().equals(varied.column()))
                .map(parameter -> "; elsewhere it is taken as " + parameter.value() + ": " + parameter.source())
                .findFirst()
                .orElse("");
        List<Content> blocks = series.isEmpty()
                ? List.of()
                : List.of(new Content.Chart(new Figure(
                        "sensitivity",
                        "Time across the assumed " + varied.label().replace('_', ' '),
                        study.name() + ", simulated" + assumed,
                        LineChart.of(varied.column(), varied.unit(), "Time", Unit.MICROSECONDS, series))));
        return new Section(Section.Topic.CHARTS, "If the assumption is wrong", blocks);
    }

    /** "gin-udma on mi355x-pollara, 16 ranks, simulated": what a chart needs to stand alone. */
    static String provenance(Results results, List<Reading> readings) {
        StudySummary study = results.study();
        List<Long> ranks = readings.stream()
                .flatMap(reading -> reading.row().find(Columns.RANKS).stream())
                .distinct()
                .toList();
        List<String> sources = readings.stream()
                .map(Reading::source)
                .distinct()
                .sorted()
                .map(Types::word)
                .toList();
        return Words.join(
                ", ",
                study.name()
                        + results.fixedValue(Catalog.PROFILE.name())
                                .filter(profile -> sources.contains("simulated"))
                                .map(profile -> " on " + profile)
                                .orElse(""),
                ranks.size() == 1 ? Words.count(ranks.get(0), "rank") : "",
                Words.list(sources, "and", 3));
    }

    /** Where the same bytes move with more or fewer rings, and no library's slicing explains it. */
    private boolean doorbellsMatter() {
        List<Reading> timed = results.leading().stream()
                .filter(reading -> reading.isTimed()
                        && Metric.BUS_BANDWIDTH.of(reading.row()).isEmpty())
                .filter(reading -> reading.row().find(Columns.MODEL_BYTES).isEmpty())
                .toList();
        // Where some arms hang, those that work may do so at different points.
        boolean hangs = results.leading().stream().anyMatch(reading -> reading.status() == Status.HANG);
        return Results.group(
                        timed,
                        reading -> List.of(reading.row().find(Columns.WIRE_BYTES), hangs ? List.of() : reading.at()))
                .values()
                .stream()
                .anyMatch(alike -> alike.stream()
                                .map(reading -> Metric.DOORBELLS.of(reading.row()))
                                .distinct()
                                .count()
                        > 1);
    }

    private List<Figure> figures(String name, Metric metric) {
        return Curves.axis(results)
                .map(x -> new Curves(results, emphasis, x).figures(name, metric))
                .orElseGet(() -> bars.acrossSweep(name, metric).stream().toList());
    }

    private static Cell cell(Metric metric, Row row) {
        if (metric.of(row).isEmpty()) {
            return Cell.of(row.find(Column.text(metric.column())).orElse(""));
        }
        Interval interval = metric.interval(row);
        boolean bounded = metric.equals(Metric.TIME) && interval.low() < interval.high();
        return Cell.number(metric.format(row)
                + (bounded
                        ? " (" + metric.unit().format(interval.low()) + " to "
                                + metric.unit().format(interval.high()) + ")"
                        : ""));
    }
}
