package io.fabrictwin.reports.chart;

import java.awt.Color;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Okabe and Ito's colours, which stay apart under colour blindness, less their yellow, which a projector loses. */
public final class Palette {
    public static final Color INK = new Color(0x1B2430);
    public static final Color MUTED = new Color(0x55606E);
    public static final Color GRID = new Color(0xDDE2E8);
    public static final Color PANEL = new Color(0xF3F5F8);
    public static final Color BLUE = new Color(0x0072B2);
    public static final Color ALERT = new Color(0xB84A00);
    public static final Color GOOD = new Color(0x00775A);

    private static final List<Color> SERIES = List.of(
            BLUE,
            new Color(0xD55E00),
            new Color(0x009E73),
            new Color(0x333333),
            new Color(0xCC79A7),
            new Color(0xE69F00),
            new Color(0x56B4E9),
            new Color(0x8A8A8A));

    /** How many series a chart can keep apart. */
    public static final int SIZE = SERIES.size();

    private Palette() {}

    public static Color series(int index) {
        return SERIES.get(index % SIZE);
    }

    /** From white, at 0, to the colour itself, at 1. */
    public static Color tint(Color colour, double strength) {
        IntUnaryOperator mix = part -> (int) Math.round(255 - (255 - part) * Math.max(0, Math.min(1, strength)));
        return new Color(
                mix.applyAsInt(colour.getRed()), mix.applyAsInt(colour.getGreen()), mix.applyAsInt(colour.getBlue()));
    }
}
