package io.fabrictwin.reports.section;

import io.fabrictwin.model.result.Status;
import io.fabrictwin.reports.chart.BarChart;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.LineChart;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.Pen;
import io.fabrictwin.reports.chart.Scale;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import io.fabrictwin.validation.diagnosis.CauseRanking;
import io.fabrictwin.validation.diagnosis.RankedCause;
import io.fabrictwin.validation.regression.PointChange;
import io.fabrictwin.validation.regression.Repeated;
import io.fabrictwin.validation.regression.RunChange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** Two runs side by side, and the causes that were fitted to their difference. */
public final class Changes {
    private static final int MOST_CAUSES_DRAWN = 4;
    private static final int MOST_DOTS = 400;
    private static final int MOST_BARS = 36;
    private static final String CHANGE = "Change in time";

    private final RunChange change;
    private final String runs;

    public Changes(RunChange change, String runs) {
        this.change = change;
        this.runs = runs;
    }

    public Section charts() {
        List<List<PointChange>> all = change.curves();
        List<List<PointChange>> curves = all.stream()
                .sorted(Comparator.comparingDouble(curve -> all.size() > Palette.SIZE ? -worst(curve) : 0))
                .limit(Palette.SIZE)
                .map(curve -> Words.thinned(curve, MOST_DOTS))
                .toList();
        String subtitle = Words.join(
                "; ",
                runs,
                all.size() > curves.size()
                        ? "the " + curves.size() + " worst of " + Words.count(all.size(), "curve")
                        : "");
        List<Figure> figures = new ArrayList<>();
        if (curves.stream().anyMatch(curve -> curve.size() > 1)) {
            figures.add(changeBySize(curves, subtitle));
            figures.add(times(curves, subtitle));
        } else if (!curves.isEmpty()) {
            figures.add(changeBars(all.stream().flatMap(List::stream).toList()));
        }
        return new Section(
                Section.Topic.CHARTS,
                "Before and after",
                figures.stream().<Content>map(Content.Chart::new).toList());
    }

    private static double worst(List<PointChange> curve) {
        return curve.stream().mapToDouble(PointChange::changePercent).max().orElse(0);
    }

    private Figure changeBySize(List<List<PointChange>> curves, String subtitle) {
        List<LineChart.Series> series = new ArrayList<>();
        for (List<PointChange> curve : curves) {
            series.add(new LineChart.Series(
                    name(curve, "change"),
                    Pen.of(series.size()),
                    dots(curve, PointChange::changePercent, Pen.Mark.DOT),
                    List.of()));
        }
        LongSummaryStatistics sizes = curves.stream()
                .flatMap(List::stream)
                .mapToLong(PointChange::bytes)
                .summaryStatistics();
        List<LineChart.Dot> tolerance = LongStream.of(sizes.getMin(), sizes.getMax())
                .mapToObj(bytes -> LineChart.Dot.at((double) bytes, change.tolerancePercent(), Pen.Mark.NONE))
                .toList();
        series.add(new LineChart.Series("tolerance", new Pen(Palette.MUTED, 2).faded(), tolerance, List.of()));
        return new Figure(
                "change",
                "Change in time by size",
                subtitle + "; above zero, the later run is slower",
                percents(series));
    }

    private static Figure times(List<List<PointChange>> curves, String subtitle) {
        List<LineChart.Series> series = new ArrayList<>();
        for (int i = 0; i < curves.size(); i++) {
            List<PointChange> curve = curves.get(i);
            String name = curve.get(0).series();
            series.add(new LineChart.Series(
                    Words.join(", ", name, "before"),
                    Pen.of(i).faded(),
                    dots(curve, point -> point.before().timeUs().orElseThrow(), Pen.Mark.DOT),
                    List.of()));
            series.add(new LineChart.Series(
                    Words.join(", ", name, "after"),
                    Pen.of(i),
                    dots(curve, point -> point.after().timeUs().orElseThrow(), Pen.Mark.DOT),
                    List.of()));
        }
        return new Figure(
                "time", "Time by size", subtitle, LineChart.of("Size", Unit.BYTES, "Time", Unit.MICROSECONDS, series));
    }

    private Figure changeBars(List<PointChange> points) {
        List<BarChart.Group> groups = points.stream()
                .sorted(Comparator.comparingDouble(point -> -point.changePercent()))
                .limit(MOST_BARS)
                .map(point -> new BarChart.Group(
                        point.label(),
                        List.of(BarChart.Bar.of(
                                "",
                                Pen.of(point.verdict().isRegression() ? 1 : 0),
                                point.changePercent(),
                                Words.signedPercent(point.changePercent()) + ", " + point.verdict()))))
                .toList();
        String cut = points.size() > groups.size()
                ? "the " + groups.size() + " worst of " + Words.count(points.size(), "point")
                : "";
        return new Figure(
                "change",
                CHANGE,
                Words.join("; ", runs, cut, "above zero, the later run is slower"),
                new BarChart(CHANGE, Unit.PERCENT, groups));
    }

    public Section causes(CauseRanking ranking) {
        List<Content> blocks = new ArrayList<>();
        if (!ranking.causes().isEmpty()) {
            causesBySize(ranking).map(Content.Chart::new).ifPresent(blocks::add);
            blocks.add(table(ranking));
        }
        return new Section(Section.Topic.CHARTS, "Causes", blocks);
    }

    /** Of the curve that slowed most. */
    private Optional<Figure> causesBySize(CauseRanking ranking) {
        List<PointChange> points = ranking.points();
        String slowest = Collections.max(points, Comparator.comparingDouble(PointChange::changePercent))
                .series();
        List<PointChange> curve =
                points.stream().filter(point -> point.series().equals(slowest)).toList();
        List<LineChart.Series> series = new ArrayList<>();
        for (RankedCause cause :
                ranking.causes().stream().limit(MOST_CAUSES_DRAWN).toList()) {
            series.add(new LineChart.Series(
                    cause.cause().name() + " (" + cause.fit() + ")",
                    Pen.of(series.size()),
                    dots(curve, point -> cause.changesPercent().get(points.indexOf(point)), Pen.Mark.NONE),
                    List.of()));
        }
        series.add(new LineChart.Series(
                "", Pen.NEUTRAL, List.of(), dots(curve, PointChange::changePercent, Pen.Mark.MEASURED)));
        return curve.size() < 2
                ? Optional.empty()
                : Optional.of(new Figure(
                        "causes",
                        "The change that each cause would make",
                        Words.join("; ", runs, slowest),
                        percents(series)));
    }

    public static Content.Table table(CauseRanking ranking) {
        return Content.Table.of(
                "The causes, as in diagnosis.csv",
                List.of("Cause", "Fit", "Error", "Setting", "Next test"),
                ranking.causes(),
                each -> List.of(
                        Cell.of(each.cause().name()),
                        each.fit() == RankedCause.Fit.FITS
                                ? Cell.verdict(each.fit().toString(), true)
                                : Cell.of(each.fit().toString()),
                        Cell.number(Words.percent(each.errorPercent())),
                        Cell.of(each.cause().setting()),
                        Cell.of(each.check()
                                .map(check -> check.test().toString())
                                .orElse(""))));
    }

    public static Content.Table table(RunChange change) {
        return Content.Table.of(
                "Every point, as in comparison.csv",
                List.of("Point", "Before", "After", "Change", "Allowed", "Verdict"),
                change.points(),
                point -> List.of(
                        Cell.of(point.label()),
                        time(point.before()),
                        time(point.after()),
                        Cell.number(point.isTimedTwice() ? Words.signedPercent(point.changePercent()) : ""),
                        Cell.number(point.isTimedTwice() ? Words.percent(point.allowedPercent()) : ""),
                        point.verdict().isRegression()
                                ? Cell.verdict(point.verdict().toString(), false)
                                : Cell.of(point.verdict().toString())));
    }

    private static Cell time(Repeated side) {
        return Cell.number(Words.join(
                ", ",
                side.timeUs().isPresent()
                        ? Unit.MICROSECONDS.format(side.timeUs().getAsDouble())
                        : "",
                side.status() == Status.OK ? "" : side.status().toString()));
    }

    private static String name(List<PointChange> curve, String alone) {
        return curve.get(0).series().isEmpty() ? alone : curve.get(0).series();
    }

    private static List<LineChart.Dot> dots(
            List<PointChange> curve, ToDoubleFunction<PointChange> value, Pen.Mark mark) {
        return curve.stream()
                .map(point -> LineChart.Dot.at((double) point.bytes(), value.applyAsDouble(point), mark))
                .toList();
    }

    private static LineChart percents(List<LineChart.Series> series) {
        List<LineChart.Dot> dots =
                series.stream().flatMap(LineChart.Series::dots).toList();
        DoubleSummaryStatistics range =
                dots.stream().mapToDouble(LineChart.Dot::y).summaryStatistics();
        return new LineChart(
                Scale.swept("Size", Unit.BYTES, dots.stream().mapToDouble(LineChart.Dot::x)),
                Scale.linear(CHANGE, Unit.PERCENT, range.getMin(), range.getMax()),
                series);
    }
}
