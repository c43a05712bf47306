package io.fabrictwin.reports.chart;

import io.fabrictwin.reports.text.Words;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.text.TextUtils;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;

/** A {@link Scale} for JFreeChart. Datasets hold {@link Scale#position}s. */
final class ScaleAxis extends NumberAxis {
    private static final long serialVersionUID = 1L;

    static {
        // It draws an upright label as outlines, which no one can search or edit.
        TextUtils.setUseDrawRotatedStringWorkaround(false);
    }

    private final transient Scale scale;

    ScaleAxis(Scale scale) {
        super(TextStyle.LABEL.fit(Words.printable(scale.label()), 380));
        this.scale = scale;
        setRange(scale.low(), scale.high());
        setLabelFont(TextStyle.LABEL.fontFor(getLabel()));
        setLabelPaint(Palette.INK);
        setTickLabelFont(TextStyle.LABEL.font());
        setTickLabelPaint(Palette.MUTED);
        setTickLabelInsets(new RectangleInsets(5, 6, 3, 6));
        setAxisLinePaint(Palette.MUTED);
        setTickMarkPaint(Palette.MUTED);
    }

    /** Draws a plot with nothing around it: the figure has the title and the legend. */
    static void draw(Plot plot, Graphics2D g, Rectangle2D area) {
        plot.setOutlineVisible(false);
        plot.setBackgroundPaint(Color.WHITE);
        JFreeChart chart = new JFreeChart(null, TextStyle.TITLE.font(), plot, false);
        chart.setBackgroundPaint(null);
        chart.setRenderingHints(g.getRenderingHints());
        chart.draw(g, area);
    }

    @Override
    public List<NumberTick> refreshTicks(Graphics2D g, AxisState state, Rectangle2D area, RectangleEdge edge) {
        boolean across = RectangleEdge.isTopOrBottom(edge);
        TextAnchor anchor = across ? TextAnchor.TOP_CENTER : TextAnchor.CENTER_RIGHT;
        List<Scale.Tick> ticks = across
                ? scale.ticks(area.getWidth(), TextStyle.LABEL::width)
                : scale.ticks(area.getHeight(), label -> 24);
        return ticks.stream()
                .map(tick -> new NumberTick(tick.position(), tick.label(), anchor, anchor, 0))
                .toList();
    }
}
