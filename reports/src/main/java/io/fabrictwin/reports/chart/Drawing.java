package io.fabrictwin.reports.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;

/** The body of a figure. Drawings are immutable, and may be drawn from several threads at once. */
public interface Drawing {
    /** The width that a drawing is given. */
    int WIDTH = 912;

    double height();

    default Legend legend() {
        return Legend.NONE;
    }

    void draw(Graphics2D g, Rectangle2D area);
}
