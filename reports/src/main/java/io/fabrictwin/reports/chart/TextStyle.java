package io.fabrictwin.reports.chart;

import io.fabrictwin.reports.text.Words;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.font.FontRenderContext;
import java.util.ArrayList;
import java.util.List;

/** A style of text, which measures, shortens, wraps and draws it. A line is placed by its vertical middle. */
public record TextStyle(Font font, Color colour) {
    private static final FontRenderContext METRICS = new FontRenderContext(null, true, true);

    public static final TextStyle TITLE = bold(21);
    public static final TextStyle LABEL = regular(15);
    public static final TextStyle STRONG = bold(15);
    public static final TextStyle SMALL = regular(13);
    public static final TextStyle NOTE = LABEL.in(Palette.MUTED);

    public static TextStyle regular(float size) {
        return new TextStyle(Fonts.regular().deriveFont(size), Palette.INK);
    }

    public static TextStyle bold(float size) {
        return new TextStyle(Fonts.bold().deriveFont(size), Palette.INK);
    }

    public TextStyle in(Color other) {
        return new TextStyle(font, other);
    }

    public boolean isBold() {
        return font.getFontName().equals(Fonts.bold().getFontName());
    }

    public double lineHeight() {
        return font.getSize2D() * 1.35;
    }

    public double width(String text) {
        return fontFor(text).getStringBounds(text, METRICS).getWidth();
    }

    /** Cuts out the middle, since names tend to differ at their ends. */
    public String fit(String text, double room) {
        String fitted = text;
        int keep = Math.min(text.length(), (int) room / 2) / 2;
        for (; keep > 0 && width(fitted) > room; keep--) {
            fitted = Words.printable(text.substring(0, keep) + "…" + text.substring(text.length() - keep));
        }
        return fitted;
    }

    /** Breaks at spaces, and inside a word that is longer than a line. */
    public List<String> wrap(String text, double room) {
        List<String> lines = new ArrayList<>();
        String rest = Words.printable(text).strip();
        while (!rest.isEmpty()) {
            int end = longestPrefix(rest, room);
            int space = end == rest.length() ? end : rest.lastIndexOf(' ', end);
            end = space > 0 ? space : end;
            lines.add(rest.substring(0, end));
            rest = rest.substring(end).strip();
        }
        return lines;
    }

    /** As {@link #wrap}, with the last of {@code most} lines shortened to hold the rest. */
    public List<String> wrap(String text, double room, int most) {
        List<String> lines = wrap(text, room);
        if (lines.size() <= most) {
            return lines;
        }
        List<String> kept = new ArrayList<>(lines.subList(0, most - 1));
        kept.add(fit(String.join(" ", lines.subList(most - 1, lines.size())), room));
        return kept;
    }

    public void left(Graphics2D g, String text, double x, double y) {
        g.setFont(fontFor(text));
        g.setColor(colour);
        g.drawString(Words.printable(text), (float) x, (float) (y + 0.35 * font.getSize2D()));
    }

    public void centred(Graphics2D g, String text, double x, double y) {
        left(g, text, x - width(text) / 2, y);
    }

    public void right(Graphics2D g, String text, double x, double y) {
        left(g, text, x - width(text), y);
    }

    /** Draws lines downward from {@code top}, and returns where they end. */
    public double lines(Graphics2D g, List<String> lines, double x, double top) {
        for (int i = 0; i < lines.size(); i++) {
            left(g, lines.get(i), x, top + (i + 0.5) * lineHeight());
        }
        return top + lines.size() * lineHeight();
    }

    /** The host's fonts stand in for scripts that the bundled one lacks. */
    Font fontFor(String text) {
        return font.canDisplayUpTo(text) < 0
                ? font
                : new Font(Font.SANS_SERIF, isBold() ? Font.BOLD : Font.PLAIN, 1).deriveFont(font.getSize2D());
    }

    private int longestPrefix(String text, double room) {
        int fits = 1;
        int most = Math.min(text.length(), (int) room);
        if (width(text.substring(0, most)) <= room) {
            return Math.max(most, 1);
        }
        while (fits < most) {
            int middle = (fits + most + 1) / 2;
            if (width(text.substring(0, middle)) <= room) {
                fits = middle;
            } else {
                most = middle - 1;
            }
        }
        return fits;
    }
}
