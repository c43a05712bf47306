package io.fabrictwin.reports.section;

import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.reports.analysis.Metric;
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
import io.fabrictwin.validation.Validation;
import io.fabrictwin.validation.compare.ComparedPoint;
import io.fabrictwin.validation.compare.Comparison;
import io.fabrictwin.validation.compare.ErrorSummary;
import io.fabrictwin.validation.compare.Interval;
import io.fabrictwin.validation.compare.Role;
import io.fabrictwin.validation.fit.CalibrationSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The twin against measurements, and what a calibration found. */
public final class Accuracy {
    private static final int MOST_CHARTS = 6;

    private final Validation validation;
    private final String study;
    private final List<ComparedPoint> timed;

    public Accuracy(Validation validation, String study) {
        this.validation = validation;
        this.study = study;
        timed = validation.comparison().points().stream()
                .filter(point -> point.errorPercent().isPresent())
                .toList();
    }

    public List<String> sentences() {
        List<String> sentences = new ArrayList<>();
        CalibrationSummary fit = validation.calibration();
        if (fit != null) {
            ErrorSummary holdOut = fit.holdOut();
            sentences.add("Fitting " + Words.count(fit.fitted().size(), "parameter") + " takes the median error from "
                    + Words.percent(fit.before().medianPercent()) + " to "
                    + Words.percent(fit.after().medianPercent())
                    + (holdOut == null
                            ? ""
                            : "; on points held out of the fit it is " + Words.percent(holdOut.medianPercent()))
                    + ".");
        }
        Comparison comparison = validation.comparison();
        List<String> verdicts = comparison.verdicts();
        Optional<String> opening = fit == null ? opening(comparison) : Optional.empty();
        opening.ifPresent(sentences::add);
        sentences.addAll(verdicts.subList(opening.isPresent() ? 1 : 0, verdicts.size()));
        validation.comparison().warnings().forEach(warning -> sentences.add("Warning: " + warning));
        return sentences;
    }

    /** Says what the comparison's first verdict does, as a sentence that can open a report. */
    private static Optional<String> opening(Comparison comparison) {
        String failure = comparison.pastTolerance().isEmpty() ? "" : ", which is past the tolerance";
        Function<ErrorSummary, String> errors = summary -> " with a median error of "
                + Words.percent(summary.medianPercent()) + "; the worst is " + Words.percent(summary.worstPercent());
        return comparison
                .errors(Role.PREDICTED)
                .map(summary ->
                        "The twin predicts " + Words.count(summary.points(), "measured point") + errors.apply(summary)
                                + (comparison.pastTolerance().stream().anyMatch(point -> point.role() == Role.PREDICTED)
                                        ? failure
                                        : "")
                                + ".")
                .or(() -> comparison
                        .errors(Role.FITTED)
                        .map(summary -> "The twin matches the " + Words.count(summary.points(), "point")
                                + " that its profile was fitted to" + errors.apply(summary) + failure
                                + ". None is a prediction."));
    }

    public List<Section> sections() {
        return List.of(
                new Section(Section.Topic.CHARTS, "Measured and simulated", comparison()),
                new Section(Section.Topic.CHARTS, "Calibration", calibration()));
    }

    private List<Content> comparison() {
        Comparison comparison = validation.comparison();
        List<Figure> figures = new ArrayList<>();
        List<ComparedPoint> sized =
                timed.stream().filter(point -> point.bytes() > 0).toList();
        boolean bySize = sized.stream().map(ComparedPoint::bytes).distinct().count() > 1;
        List<List<ComparedPoint>> curves = bySeries(bySize ? sized : timed);
        for (int first = 0;
                bySize && first < Math.min(curves.size(), MOST_CHARTS * Palette.SIZE);
                first += Palette.SIZE) {
            List<List<ComparedPoint>> some = curves.subList(first, Math.min(curves.size(), first + Palette.SIZE));
            figures.add(curves("bandwidth", Metric.BANDWIDTH, some, (point, us) -> point.bytes() / us / 1e3));
            figures.add(curves("time", Metric.TIME, some, (point, us) -> us));
            figures.add(residuals(some));
        }
        if (!timed.isEmpty()) {
            if (!bySize) {
                figures.add(errorBars());
            }
            figures.add(parity());
        }
        List<Content> blocks =
                new ArrayList<>(figures.stream().map(Content.Chart::new).toList());
        blocks.add(Content.Table.of(
                "Each point's error, as in validation.csv",
                List.of("Point", "Measured", "Simulated", "Error", "Role", "Limit"),
                comparison.points(),
                point -> List.of(
                        Cell.of(label(point)),
                        time(point.measuredUs(), point.measuredStatus()),
                        time(point.simulatedUs(), point.simulatedStatus()),
                        Cell.number(
                                point.errorPercent().isPresent()
                                        ? Words.signedPercent(
                                                point.errorPercent().getAsDouble())
                                        : ""),
                        Cell.of(Words.join(", ", point.role().toString(), point.extrapolated())),
                        Cell.of(point.bottleneck()))));
        blocks.add(new Content.Bullets(
                Stream.concat(comparison.ranking().reversals().stream().limit(20), comparison.notes().stream())
                        .toList()));
        return blocks;
    }

    private Figure curves(
            String name,
            Metric metric,
            List<List<ComparedPoint>> curves,
            BiFunction<ComparedPoint, Double, Double> ofTime) {
        List<LineChart.Series> series = new ArrayList<>();
        for (List<ComparedPoint> curve : curves) {
            List<LineChart.Dot> line = new ArrayList<>();
            List<LineChart.Dot> points = new ArrayList<>();
            for (ComparedPoint point : curve) {
                double one = ofTime.apply(point, interval(point).low());
                double other = ofTime.apply(point, interval(point).high());
                Pen.Mark mark = point.extrapolated().isEmpty() ? Pen.Mark.NONE : Pen.Mark.HOLLOW;
                line.add(new LineChart.Dot(
                        (double) point.bytes(),
                        ofTime.apply(point, simulated(point)),
                        Math.min(one, other),
                        Math.max(one, other),
                        mark,
                        ""));
                points.add(LineChart.Dot.at((double) point.bytes(), ofTime.apply(point, measured(point)), mark(point)));
            }
            series.add(new LineChart.Series(curve.get(0).series(), Pen.of(series.size()), line, points));
        }
        return new Figure(
                name,
                metric.label() + " by size",
                study + "; lines are simulated, and marks measured",
                LineChart.of("Size", Unit.BYTES, metric.label(), metric.unit(), series));
    }

    private Figure residuals(List<List<ComparedPoint>> curves) {
        List<LineChart.Series> series = scatter(
                curves,
                point -> LineChart.Dot.at(
                        (double) point.bytes(), point.errorPercent().orElseThrow(), mark(point)));
        var sizes = curves.stream()
                .flatMap(List::stream)
                .mapToDouble(ComparedPoint::bytes)
                .summaryStatistics();
        Double tolerance = validation.comparison().tolerancePercent();
        series.add(guide(0, sizes.getMin(), 0, sizes.getMax(), 0));
        if (tolerance != null) {
            series.add(guide(2, sizes.getMin(), tolerance, sizes.getMax(), tolerance));
            series.add(guide(2, sizes.getMin(), -tolerance, sizes.getMax(), -tolerance));
        }
        List<LineChart.Dot> dots =
                series.stream().flatMap(LineChart.Series::dots).toList();
        double reach = dots.stream().mapToDouble(dot -> Math.abs(dot.y())).reduce(1, Math::max);
        return new Figure(
                "residuals",
                "Error by size",
                study + "; above zero, the twin is slower than the measurement"
                        + (tolerance == null ? "" : "; the dashes are the tolerance"),
                new LineChart(
                        Scale.swept("Size", Unit.BYTES, dots.stream().mapToDouble(LineChart.Dot::x)),
                        Scale.linear("Error in time", Unit.PERCENT, -Math.min(reach, 100), reach),
                        series));
    }

    private Figure parity() {
        List<List<ComparedPoint>> curves = bySeries(timed);
        List<LineChart.Series> series = scatter(
                curves,
                point -> new LineChart.Dot(
                        measured(point),
                        simulated(point),
                        interval(point).low(),
                        interval(point).high(),
                        mark(point),
                        ""));
        var range = series.stream()
                .flatMap(LineChart.Series::dots)
                .flatMap(dot -> Stream.of(dot.x(), dot.low(), dot.high()))
                .mapToDouble(us -> us)
                .summaryStatistics();
        series.add(guide(0, range.getMin(), range.getMin(), range.getMax(), range.getMax()));
        Function<String, Scale> scale = label ->
                Scale.close(label, Unit.MICROSECONDS, Arrays.stream(new double[] {range.getMin(), range.getMax()}));
        return new Figure(
                "measured-against-simulated",
                "Measured against simulated",
                study + "; on the line, the two agree",
                new LineChart(scale.apply("Measured time"), scale.apply("Simulated time"), series));
    }

    private Figure errorBars() {
        List<BarChart.Group> groups = Words.thinned(timed, 36).stream()
                .map(point -> {
                    double error = point.errorPercent().orElseThrow();
                    Pen pen = point.role() == Role.FITTED ? Pen.of(0).faded() : Pen.of(0);
                    return new BarChart.Group(
                            label(point),
                            List.of(BarChart.Bar.of(point.role().toString(), pen, error, Words.signedPercent(error))));
                })
                .toList();
        return new Figure(
                "residuals",
                "Error of each point",
                study + "; above zero, the twin is slower than the measurement",
                new BarChart("Error in time", Unit.PERCENT, groups));
    }

    private List<Content> calibration() {
        CalibrationSummary fit = validation.calibration();
        if (fit == null) {
            return List.of();
        }
        List<Content> blocks = new ArrayList<>();
        blocks.add(new Content.Paragraph(fit.profile() + " extends " + fit.base() + ", and was fitted to "
                + Words.list(fit.sources(), "and", 8) + "."));
        blocks.add(Content.Table.of(
                "Fitted parameters",
                List.of("Parameter", "Before", "Fitted", "95% interval"),
                fit.fitted(),
                each -> Cell.row(each.key(), each.start(), each.value(), each.low() + " to " + each.high())));
        if (!fit.undetermined().isEmpty()) {
            blocks.add(Content.Table.of(
                    "Parameters that the data cannot determine",
                    List.of("Parameter", "Kept at", "Why"),
                    fit.undetermined(),
                    each -> Cell.row(each.key(), each.value(), each.reason())));
        }
        if (!fit.outliers().isEmpty()) {
            blocks.add(new Content.Paragraph("Outliers, which the fit gave little weight:"));
            blocks.add(new Content.Bullets(fit.outliers()));
        }
        return blocks;
    }

    /** Past the palette's size, colours would repeat, so all share one. */
    private static List<LineChart.Series> scatter(
            List<List<ComparedPoint>> curves, Function<ComparedPoint, LineChart.Dot> dot) {
        List<LineChart.Series> series = new ArrayList<>();
        boolean named = curves.size() <= Palette.SIZE;
        for (List<ComparedPoint> curve : curves) {
            series.add(new LineChart.Series(
                    named ? curve.get(0).series() : "",
                    Pen.of(named ? series.size() : 0),
                    List.of(),
                    curve.stream().map(dot).toList()));
        }
        return series;
    }

    private static LineChart.Series guide(int dashes, double x0, double y0, double x1, double y1) {
        return new LineChart.Series(
                "",
                new Pen(Palette.MUTED, dashes).faded(),
                List.of(LineChart.Dot.at(x0, y0, Pen.Mark.NONE), LineChart.Dot.at(x1, y1, Pen.Mark.NONE)),
                List.of());
    }

    private static List<List<ComparedPoint>> bySeries(List<ComparedPoint> points) {
        return points.stream()
                .collect(Collectors.groupingBy(ComparedPoint::series, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(curve -> Words.thinned(
                        curve.stream()
                                .sorted(Comparator.comparingLong(ComparedPoint::bytes))
                                .toList(),
                        400))
                .toList();
    }

    private static Pen.Mark mark(ComparedPoint point) {
        return point.role() == Role.FITTED ? Pen.Mark.FITTED : Pen.Mark.MEASURED;
    }

    private static String label(ComparedPoint point) {
        return Words.join(", ", point.series(), point.bytes() > 0 ? Size.format(point.bytes()) : "");
    }

    private static Cell time(@Nullable Double us, Status status) {
        return us == null || status != Status.OK
                ? Cell.verdict(status.toString(), status == Status.OK)
                : Cell.number(Unit.MICROSECONDS.format(us));
    }

    private static double measured(ComparedPoint point) {
        return Objects.requireNonNull(point.measuredUs());
    }

    private static double simulated(ComparedPoint point) {
        return Objects.requireNonNull(point.simulatedUs());
    }

    private static Interval interval(ComparedPoint point) {
        return Objects.requireNonNullElse(point.interval(), new Interval(simulated(point), simulated(point)));
    }
}
