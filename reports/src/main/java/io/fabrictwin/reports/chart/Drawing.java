package io.fabrictwin.reports.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.function.Consumer;

/** The body of a figure. Drawings are immutable, and may be drawn from several threads at once. */
public interface Drawing {
    /** The width that a drawing is given. */
    int WIDTH = 912;

    double height();

    default Legend legend() {
        return Legend.NONE;
    }

    void draw(Graphics2D g, Rectangle2D area);

    /** Also tells where its points came to lie. A drawing that prints its values has nothing to tell. */
    default void draw(Graphics2D g, Rectangle2D area, Consumer<Tooltip> tooltips) {
        draw(g, area);
    }

    /** What it shows, for the table under it. */
    ValueTable values();
}
