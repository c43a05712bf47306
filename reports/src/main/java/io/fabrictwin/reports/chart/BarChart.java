package io.fabrictwin.reports.chart;

import io.fabrictwin.reports.text.ShortNames;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.CategoryItemRendererState;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.category.CategoryDataset;
import org.jfree.data.category.DefaultCategoryDataset;

/** Groups of horizontal bars, each with its value at its end, where no label can run into another. */
public record BarChart(String quantity, Unit unit, List<Group> groups, Band band) implements Drawing {
    private static final double NAME_ROOM = 280;
    private static final int NAME_LINES = 3;

    /** About as many characters as those lines hold. */
    private static final int NAME_LENGTH = 90;

    public BarChart(String quantity, Unit unit, List<Group> groups) {
        this(quantity, unit, groups, Band.INTERVAL);
    }

    public record Group(String name, List<Bar> bars) {}

    /**
     * A bar with no length has the value 0, and its label says why.
     *
     * @param series as the legend names it; empty when the group's name is enough
     * @param measured drawn as marks over the bar
     */
    public record Bar(
            String series,
            Pen pen,
            double value,
            double low,
            double high,
            List<Double> measured,
            String label,
            boolean alert) {
        public static Bar of(String series, Pen pen, double value, String label) {
            return new Bar(series, pen, value, value, value, List.of(), label, false);
        }

        private double reach() {
            return measured.stream().reduce(Math.max(0, high), Math::max);
        }
    }

    @Override
    public double height() {
        int slots = slots();
        double bar = groups.size() * slots <= 6 ? 40 : 25;
        int lines = names().stream().mapToInt(List::size).max().orElse(1);
        return 58 + groups.size() * (Math.max(slots * bar, lines * 18) + (slots > 1 ? 16 : 10));
    }

    /** The lines of each group's name. */
    private List<List<String>> names() {
        return ShortNames.of(groups.stream().map(Group::name).toList(), NAME_LENGTH).stream()
                .map(name -> TextStyle.LABEL.wrap(name, NAME_ROOM, NAME_LINES))
                .toList();
    }

    @Override
    public ValueTable values() {
        return new ValueTable(
                List.of("Bar", quantity),
                groups.stream()
                        .flatMap(group -> group.bars().stream()
                                .map(bar -> List.of(Words.join(", ", group.name(), bar.series()), bar.label())))
                        .toList());
    }

    @Override
    public Legend legend() {
        Map<String, Legend.Item> items = new LinkedHashMap<>();
        bars().filter(bar -> !bar.series().isEmpty())
                .forEach(bar -> items.putIfAbsent(bar.series(), Legend.Item.box(bar.series(), bar.pen())));
        List<Legend.Item> all = new ArrayList<>(items.values());
        if (bars().anyMatch(bar -> !bar.measured().isEmpty())) {
            all.add(new Legend.Item("measured", new Pen(Palette.PANEL, 3), Legend.Swatch.NONE, Pen.Mark.MEASURED));
        }
        if (bars().anyMatch(bar -> bar.low() < bar.high())) {
            all.add(new Legend.Item(band.label(), new Pen(Palette.INK, 0), Legend.Swatch.LINE, Pen.Mark.NONE));
        }
        return new Legend(all);
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area) {
        DefaultCategoryDataset data = new DefaultCategoryDataset();
        for (int group = 0; group < groups.size(); group++) {
            List<Bar> bars = groups.get(group).bars();
            for (int slot = 0; slot < bars.size(); slot++) {
                data.addValue(bars.get(slot).value(), Integer.valueOf(slot), Integer.valueOf(group));
            }
        }
        List<List<String>> wrapped = names();
        double names = wrapped.stream()
                .flatMap(List::stream)
                .mapToDouble(TextStyle.LABEL::width)
                .max()
                .orElse(0);
        double left = Math.min(names, NAME_ROOM) + 14;
        double labels = bars().filter(bar -> bar.reach() > 0 || bar.value() < 0)
                        .mapToDouble(bar -> TextStyle.STRONG.width(bar.label()))
                        .max()
                        .orElse(0)
                + 14;
        double least = Math.min(0, bars().mapToDouble(Bar::low).min().orElse(0));
        double most = bars().mapToDouble(Bar::reach).max().orElse(1);
        double share = Math.max(0.4, 1 - labels / (area.getWidth() - left - 24));
        Scale scale = Scale.linear(quantity, unit, least, least + (most - least) / share);

        CategoryAxis categories = new CategoryAxis();
        categories.setVisible(false);
        categories.setLowerMargin(0.01);
        categories.setUpperMargin(0.02);
        categories.setCategoryMargin(slots() > 1 ? 0.5 / (slots() + 0.5) : 0.25);
        Renderer renderer = new Renderer(scale);
        renderer.setItemMargin(0.08);
        CategoryPlot plot = new CategoryPlot(data, categories, new ScaleAxis(scale), renderer);
        plot.setOrientation(PlotOrientation.HORIZONTAL);
        plot.setRangeAxisLocation(org.jfree.chart.axis.AxisLocation.BOTTOM_OR_RIGHT);
        plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
        plot.setInsets(new RectangleInsets(2, left, 0, 24));
        plot.setRangeGridlinePaint(Palette.GRID);
        plot.setRangeGridlineStroke(Pen.THIN);
        ScaleAxis.draw(plot, g, area);
        // JFreeChart clips a renderer to the data's area.
        renderer.middles.forEach((group, middle) -> {
            List<String> lines = wrapped.get(group);
            for (int i = 0; i < lines.size(); i++) {
                TextStyle.LABEL.right(
                        g, lines.get(i), area.getX() + left - 10, middle + (i - (lines.size() - 1) / 2.0) * 18);
            }
        });
    }

    private int slots() {
        return groups.stream().mapToInt(group -> group.bars().size()).max().orElse(1);
    }

    private Stream<Bar> bars() {
        return groups.stream().flatMap(group -> group.bars().stream());
    }

    private final class Renderer extends BarRenderer {
        private static final long serialVersionUID = 1L;

        private final transient Scale scale;
        private final transient Map<Integer, Double> middles = new TreeMap<>();

        Renderer(Scale scale) {
            this.scale = scale;
        }

        @Override
        public void drawItem(
                Graphics2D g,
                CategoryItemRendererState state,
                Rectangle2D area,
                CategoryPlot plot,
                CategoryAxis categories,
                ValueAxis values,
                CategoryDataset data,
                int slot,
                int group,
                int pass) {
            List<Bar> bars = groups.get(group).bars();
            if (slot >= bars.size()) {
                return;
            }
            Bar bar = bars.get(slot);
            middles.put(group, categories.getCategoryMiddle(group, groups.size(), area, plot.getDomainAxisEdge()));
            double top = calculateBarW0(plot, PlotOrientation.HORIZONTAL, area, categories, state, slot, group);
            double middle = top + state.getBarWidth() / 2;
            double start = at(area, Math.min(0, bar.value()));
            g.setColor(bar.pen().colour());
            g.fill(new Rectangle2D.Double(
                    start, top, Math.max(2, at(area, Math.max(0, bar.value())) - start), state.getBarWidth()));
            if (bar.low() < bar.high()) {
                g.setColor(Palette.INK);
                g.setStroke(Pen.of(0).stroke());
                g.draw(new Line2D.Double(at(area, bar.low()), middle, at(area, bar.high()), middle));
            }
            bar.measured()
                    .forEach(value -> new Pen(Palette.PANEL, 3).mark(g, Pen.Mark.MEASURED, at(area, value), middle));
            TextStyle type = bar.alert() ? TextStyle.STRONG.in(Palette.ALERT) : TextStyle.LABEL;
            double left = at(area, bar.reach()) + 12;
            type.left(g, type.fit(bar.label(), area.getMaxX() - left), left, middle);
        }

        private double at(Rectangle2D area, double value) {
            return area.getX() + scale.fraction(value) * area.getWidth();
        }
    }
}
