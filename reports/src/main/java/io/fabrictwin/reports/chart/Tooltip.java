package io.fabrictwin.reports.chart;

/** What to say while the pointer is near a place in a figure. */
public record Tooltip(double x, double y, String text) {
    public static final double RADIUS = 9;
}
