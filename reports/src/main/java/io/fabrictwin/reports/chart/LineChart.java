package io.fabrictwin.reports.chart;

import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jfree.chart.annotations.AbstractXYAnnotation;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.DeviationRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.xy.YIntervalSeries;
import org.jfree.data.xy.YIntervalSeriesCollection;

/** Curves with interval bands, and marks on top of them. Without curves it is a scatter plot. */
public record LineChart(Scale x, Scale y, List<Series> series, Band band) implements Drawing {
    public LineChart(Scale x, Scale y, List<Series> series) {
        this(x, y, series, Band.INTERVAL);
    }

    public LineChart shading(Band other) {
        return new LineChart(x, y, series, other);
    }

    /** {@code low} and {@code high} equal {@code y} where there is no interval. */
    public record Dot(double x, double y, double low, double high, Pen.Mark mark, String label) {
        public static Dot at(double x, double y, Pen.Mark mark) {
            return new Dot(x, y, y, y, mark, "");
        }

        public Dot labelled(String text) {
            return new Dot(x, y, low, high, mark, text);
        }
    }

    /** {@code line} is joined, in order, and {@code points} are not. A series with no name stays out of the legend. */
    public record Series(String name, Pen pen, List<Dot> line, List<Dot> points) {
        public Stream<Dot> dots() {
            return Stream.concat(line.stream(), points.stream());
        }
    }

    /** With scales that suit a swept key and a result. */
    public static LineChart of(String key, Unit keyUnit, String result, Unit resultUnit, List<Series> series) {
        List<Dot> dots = series.stream().flatMap(Series::dots).toList();
        Scale across = Scale.swept(key, keyUnit, dots.stream().mapToDouble(Dot::x));
        DoubleStream values = dots.stream().flatMapToDouble(dot -> DoubleStream.of(dot.low(), dot.high()));
        return new LineChart(across, Scale.result(result, resultUnit, values, across), series);
    }

    @Override
    public double height() {
        return 420;
    }

    @Override
    public Legend legend() {
        List<Legend.Item> items = new ArrayList<>();
        List<Series> named =
                series.stream().filter(each -> !each.name().isEmpty()).toList();
        for (Series each : named) {
            boolean joined = !each.line().isEmpty();
            Pen.Mark mark = each.dots().allMatch(dot -> dot.mark() == Pen.Mark.CROSS)
                    ? Pen.Mark.CROSS
                    : joined ? lineMark(each) : Pen.Mark.MEASURED;
            items.add(new Legend.Item(each.name(), each.pen(), joined ? Legend.Swatch.LINE : Legend.Swatch.NONE, mark));
        }
        Set<Pen.Mark> marks =
                series.stream().flatMap(Series::dots).map(Dot::mark).collect(Collectors.toSet());
        boolean lines = named.stream().anyMatch(each -> !each.line().isEmpty());
        boolean fitted = marks.contains(Pen.Mark.FITTED);
        boolean mixed = lines && marks.size() > 1;
        if (mixed && (fitted || marks.contains(Pen.Mark.MEASURED))) {
            items.add(new Legend.Item("simulated", Pen.NEUTRAL, Legend.Swatch.LINE, Pen.Mark.NONE));
        }
        if (marks.contains(Pen.Mark.MEASURED) && (mixed || fitted)) {
            items.add(Legend.Item.mark(fitted ? "measured, never seen by the fit" : "measured", Pen.Mark.MEASURED));
        }
        if (fitted) {
            items.add(Legend.Item.mark("measured, used in the fit", Pen.Mark.FITTED));
        }
        if (marks.contains(Pen.Mark.HOLLOW)) {
            items.add(Legend.Item.mark("extrapolated", Pen.Mark.HOLLOW));
        }
        if (marks.contains(Pen.Mark.CROSS) && lines) {
            items.add(Legend.Item.mark("not safe", Pen.Mark.CROSS));
        }
        if (series.stream().flatMap(Series::dots).anyMatch(dot -> dot.low() < dot.high())) {
            items.add(Legend.Item.box(band.label(), Pen.NEUTRAL.faded()));
        }
        return new Legend(items);
    }

    private static Pen.Mark lineMark(Series of) {
        return of.dots().allMatch(dot -> dot.mark() == Pen.Mark.NONE) ? Pen.Mark.NONE : Pen.Mark.DOT;
    }

    /** How many later curves would hide this one. */
    private long covering(int index) {
        List<Dot> own = series.get(index).line();
        return series.stream()
                .skip(index + 1L)
                .map(Series::line)
                .filter(other -> other.size() == own.size()
                        && IntStream.range(0, own.size())
                                .allMatch(i -> own.get(i).x() == other.get(i).x()
                                        && Math.abs(y.fraction(own.get(i).y())
                                                        - y.fraction(
                                                                other.get(i).y()))
                                                < 0.004))
                .count();
    }

    @Override
    public ValueTable values() {
        List<List<String>> rows = new ArrayList<>();
        for (Series each : series) {
            (each.name().isEmpty() ? each.points().stream() : each.dots())
                    .forEach(dot -> rows.add(List.of(name(each, dot), x.format(dot.x()), reading(dot))));
        }
        return new ValueTable(
                List.of("Series", x.quantity(), y.quantity()),
                rows.stream().distinct().toList());
    }

    private static String name(Series of, Dot dot) {
        boolean measured = !of.line().isEmpty() && (dot.mark() == Pen.Mark.MEASURED || dot.mark() == Pen.Mark.FITTED);
        return Words.join(", ", dot.label(), of.name(), measured ? "measured" : "");
    }

    private String reading(Dot dot) {
        return y.format(dot.y())
                + (dot.low() < dot.high() ? " (" + y.format(dot.low()) + " to " + y.format(dot.high()) + ")" : "");
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area) {
        draw(g, area, tooltip -> {});
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area, Consumer<Tooltip> tooltips) {
        YIntervalSeriesCollection data = new YIntervalSeriesCollection();
        DeviationRenderer renderer = new DeviationRenderer(true, false);
        renderer.setAlpha(0.18f);
        for (int i = 0; i < series.size(); i++) {
            YIntervalSeries curve = new YIntervalSeries(i, false, true);
            for (Dot dot : series.get(i).line()) {
                curve.add(x.position(dot.x()), y.position(dot.y()), y.position(dot.low()), y.position(dot.high()));
            }
            data.addSeries(curve);
            Pen pen = series.get(i).pen();
            renderer.setSeriesPaint(i, pen.colour());
            renderer.setSeriesFillPaint(i, pen.colour());
            renderer.setSeriesStroke(i, covering(i) > 0 ? Pen.beneath(covering(i)) : pen.stroke());
        }
        XYPlot plot = new XYPlot(data, new ScaleAxis(x), new ScaleAxis(y), renderer);
        plot.setSeriesRenderingOrder(org.jfree.chart.plot.SeriesRenderingOrder.FORWARD);
        plot.setInsets(new RectangleInsets(8, 0, 0, 24));
        plot.setDomainGridlinePaint(Palette.GRID);
        plot.setDomainGridlineStroke(Pen.THIN);
        plot.setRangeGridlinePaint(Palette.GRID);
        plot.setRangeGridlineStroke(Pen.THIN);
        plot.addAnnotation(new Marks(tooltips));
        ScaleAxis.draw(plot, g, area);
    }

    private final class Marks extends AbstractXYAnnotation {
        private static final long serialVersionUID = 1L;
        private static final int MOST_TOOLTIPS = 40;

        private final transient Consumer<Tooltip> tooltips;

        Marks(Consumer<Tooltip> tooltips) {
            this.tooltips = tooltips;
        }

        @Override
        public void draw(
                Graphics2D g,
                XYPlot plot,
                Rectangle2D area,
                ValueAxis across,
                ValueAxis up,
                int index,
                PlotRenderingInfo info) {
            series.forEach(each -> each.line().forEach(dot -> mark(g, area, each.pen(), dot)));
            for (Series each : series) {
                for (Dot dot : each.points()) {
                    if (dot.low() < dot.high()) {
                        g.setColor(each.pen().faded().colour());
                        g.setStroke(Pen.of(0).stroke());
                        double at = across(area, dot);
                        g.draw(new Line2D.Double(at, up(area, dot.low()), at, up(area, dot.high())));
                    }
                    mark(g, area, each.pen(), dot);
                }
            }
            List<Rectangle2D> taken = new ArrayList<>();
            series.stream()
                    .flatMap(Series::dots)
                    .filter(dot -> !dot.label().isEmpty())
                    .forEach(dot -> label(g, area, dot, taken));
            describe(area);
        }

        /** Dots that lie on each other share one tooltip, since only the top one could be reached. */
        private void describe(Rectangle2D area) {
            List<Tooltip> found = new ArrayList<>();
            for (Series each : series) {
                List<Dot> line = Words.thinned(each.name().isEmpty() ? List.of() : each.line(), MOST_TOOLTIPS);
                for (Dot dot : Stream.concat(line.stream(), Words.thinned(each.points(), MOST_TOOLTIPS).stream())
                        .toList()) {
                    double left = across(area, dot);
                    double top = up(area, dot.y());
                    String text = Words.join(": ", name(each, dot), reading(dot) + " at " + x.format(dot.x()));
                    int near = IntStream.range(0, found.size())
                            .filter(i -> Math.hypot(
                                            found.get(i).x() - left,
                                            found.get(i).y() - top)
                                    < Tooltip.RADIUS / 2)
                            .findFirst()
                            .orElse(-1);
                    if (near < 0) {
                        found.add(new Tooltip(left, top, text));
                    } else {
                        found.set(near, new Tooltip(left, top, found.get(near).text() + "\n" + text));
                    }
                }
            }
            found.forEach(tooltips);
        }

        private void mark(Graphics2D g, Rectangle2D area, Pen pen, Dot dot) {
            pen.mark(g, dot.mark(), across(area, dot), up(area, dot.y()));
        }

        /** At the first free corner; a label that has none is left out. */
        private void label(Graphics2D g, Rectangle2D area, Dot dot, List<Rectangle2D> taken) {
            String text = TextStyle.LABEL.fit(dot.label(), 380);
            double width = TextStyle.LABEL.width(text);
            for (int corner = 0; corner < 4; corner++) {
                Rectangle2D box = new Rectangle2D.Double(
                        across(area, dot) + (corner % 2 == 0 ? -width - 6 : 6),
                        up(area, dot.y()) + (corner < 2 ? -28 : 10),
                        width,
                        18);
                if (area.contains(box) && taken.stream().noneMatch(box::intersects)) {
                    taken.add(box);
                    g.setColor(new Color(255, 255, 255, 200));
                    g.fill(box);
                    TextStyle.LABEL.left(g, text, box.getX(), box.getCenterY());
                    return;
                }
            }
        }

        private double across(Rectangle2D area, Dot dot) {
            return area.getX() + x.fraction(dot.x()) * area.getWidth();
        }

        private double up(Rectangle2D area, double value) {
            return area.getMaxY() - y.fraction(value) * area.getHeight();
        }
    }
}
