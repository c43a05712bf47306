package io.fabrictwin.reports.chart;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;

/** How one series looks. Its shape and dashes vary with its colour, so that colour is never the only cue. */
public record Pen(Color colour, int variant) {
    /** For the keys of a legend that explain a kind of mark. */
    public static final Pen NEUTRAL = new Pen(Palette.MUTED, 0);

    static final Stroke THIN = new BasicStroke(1);

    static final Stroke OUTLINE = new BasicStroke(1.6f);

    private static final float[][] DASHES = {{}, {}, {9, 7}, {2, 6}, {14, 6, 2, 6}, {5, 6}, {18, 7}, {2, 9}};
    private static final int[] CORNERS = {0, 4, 3, 4, 3, 5, 6, 3};
    private static final double[] TURNS = {0, 0.125, 0, 0, 0.5, 0, 0, 0.25};

    /** What a mark says of its point. */
    public enum Mark {
        NONE,
        DOT,
        /** Outside what the profile was fitted to. */
        HOLLOW,
        MEASURED,
        /** A measurement that the profile was fitted to. */
        FITTED,
        CROSS
    }

    public static Pen of(int index) {
        return new Pen(Palette.series(index), index % Palette.SIZE);
    }

    public Pen faded() {
        return new Pen(Palette.tint(colour, 0.4), variant);
    }

    /** Wide enough to show on both sides of so many curves that are drawn over it. */
    static Stroke beneath(long curves) {
        return new BasicStroke(2.8f + 4.2f * curves, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND);
    }

    Stroke stroke() {
        float[] dashes = DASHES[variant];
        return new BasicStroke(
                2.8f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND, 1, dashes.length == 0 ? null : dashes, 0);
    }

    void mark(Graphics2D g, Mark mark, double x, double y) {
        g.setStroke(OUTLINE);
        switch (mark) {
            case NONE -> {}
            case DOT -> paint(g, shape(x, y, 3.5), colour, colour);
            case HOLLOW -> paint(g, shape(x, y, 4.5), Color.WHITE, colour);
            case MEASURED -> paint(g, shape(x, y, 6.5), colour, Color.BLACK);
            case FITTED -> {
                paint(g, shape(x, y, 6.5), Color.WHITE, colour);
                g.fill(new Ellipse2D.Double(x - 2, y - 2, 4, 4));
            }
            case CROSS -> {
                g.setColor(colour);
                g.setStroke(new BasicStroke(2.6f));
                g.draw(new Line2D.Double(x - 6, y - 6, x + 6, y + 6));
                g.draw(new Line2D.Double(x - 6, y + 6, x + 6, y - 6));
            }
        }
    }

    static void paint(Graphics2D g, Shape shape, Color fill, Color outline) {
        g.setColor(fill);
        g.fill(shape);
        g.setColor(outline);
        g.draw(shape);
    }

    /** A line with a head at its end. */
    static void arrow(Graphics2D g, double from, double to, double y) {
        double back = to - Math.signum(to - from) * 9;
        g.setStroke(OUTLINE);
        g.draw(new Line2D.Double(from, y, back, y));
        Path2D head = new Path2D.Double();
        head.moveTo(to, y);
        head.lineTo(back, y - 4.5);
        head.lineTo(back, y + 4.5);
        head.closePath();
        g.fill(head);
    }

    private Shape shape(double x, double y, double radius) {
        int corners = CORNERS[variant];
        if (corners == 0) {
            return new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius);
        }
        double reach = radius * (corners == 3 ? 1.35 : 1.2);
        Path2D outline = new Path2D.Double();
        for (int corner = 0; corner < corners; corner++) {
            double angle = 2 * Math.PI * (TURNS[variant] + corner / (double) corners);
            if (corner == 0) {
                outline.moveTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
            } else {
                outline.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
            }
        }
        outline.closePath();
        return outline;
    }
}
