package io.fabrictwin.reports.chart;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;

/**
 * A drawing with its title and legend, complete enough to stand alone on a slide.
 *
 * @param name of its files; never a user's text
 */
public record Figure(String name, String title, String subtitle, Drawing drawing) {
    private static final int MARGIN = 24;
    public static final int WIDTH = Drawing.WIDTH + 2 * MARGIN;

    public Figure named(String other) {
        return new Figure(other, title, subtitle, drawing);
    }

    public int height() {
        return (int) Math.ceil(legendTop() + drawing.legend().height(Drawing.WIDTH) + 8 + drawing.height() + 14);
    }

    /** Fills {@link #WIDTH} by {@link #height()} from the origin. */
    public List<Tooltip> draw(Graphics2D g) {
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        g.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        g.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        g.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        g.setColor(Color.WHITE);
        g.fillRect(0, 0, WIDTH, height());
        TextStyle.NOTE.lines(g, subtitleLines(), MARGIN, TextStyle.TITLE.lines(g, titleLines(), MARGIN, 16));
        Legend legend = drawing.legend();
        double top = legendTop();
        legend.draw(g, MARGIN, top, Drawing.WIDTH);
        top += legend.height(Drawing.WIDTH) + 8;
        List<Tooltip> tooltips = new ArrayList<>();
        drawing.draw(g, new Rectangle2D.Double(MARGIN, top, Drawing.WIDTH, drawing.height()), tooltips::add);
        return tooltips;
    }

    private double legendTop() {
        return 16
                + titleLines().size() * TextStyle.TITLE.lineHeight()
                + subtitleLines().size() * TextStyle.NOTE.lineHeight();
    }

    private List<String> titleLines() {
        return TextStyle.TITLE.wrap(title, Drawing.WIDTH, 2);
    }

    private List<String> subtitleLines() {
        return TextStyle.NOTE.wrap(subtitle, Drawing.WIDTH, 5);
    }
}
