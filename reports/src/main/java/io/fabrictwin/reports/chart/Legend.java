package io.fabrictwin.reports.chart;

import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;

/** Keys that flow across the top of a figure, on as many lines as they need. */
public record Legend(List<Item> items) {
    public static final Legend NONE = new Legend(List.of());

    private static final double SAMPLE = 36;
    private static final double GAP = 20;
    private static final double LINE = 24;
    private static final int MOST_LINES = 4;

    public enum Swatch {
        NONE,
        LINE,
        BOX
    }

    public record Item(String label, Pen pen, Swatch swatch, Pen.Mark mark) {
        static Item box(String label, Pen pen) {
            return new Item(label, pen, Swatch.BOX, Pen.Mark.NONE);
        }

        static Item mark(String label, Pen.Mark mark) {
            return new Item(label, Pen.NEUTRAL, Swatch.NONE, mark);
        }

        private double sampleWidth() {
            return swatch == Swatch.LINE ? SAMPLE : 18;
        }
    }

    private record Placed(Item item, List<String> label, double x, int line) {
        int end() {
            return line + Math.max(1, label.size());
        }
    }

    double height(double room) {
        return items.isEmpty() ? 0 : place(room).get(items.size() - 1).end() * LINE + 6;
    }

    void draw(Graphics2D g, double left, double top, double room) {
        for (Placed placed : place(room)) {
            Item item = placed.item();
            double x = left + placed.x();
            double y = top + 6 + (placed.line() + 0.5) * LINE;
            g.setColor(item.pen().colour());
            if (item.swatch() == Swatch.LINE) {
                g.setStroke(item.pen().stroke());
                g.draw(new Line2D.Double(x, y, x + SAMPLE, y));
            } else if (item.swatch() == Swatch.BOX) {
                g.fill(new Rectangle2D.Double(x + 2, y - 7, 14, 14));
            }
            item.pen().mark(g, item.mark(), x + item.sampleWidth() / 2, y);
            for (int i = 0; i < placed.label().size(); i++) {
                TextStyle.LABEL.left(g, placed.label().get(i), x + item.sampleWidth() + 6, y + i * LINE);
            }
        }
    }

    private List<Placed> place(double room) {
        List<Placed> placed = new ArrayList<>();
        double x = 0;
        int line = 0;
        double total = items.stream()
                        .mapToDouble(item -> item.sampleWidth() + 6 + TextStyle.LABEL.width(item.label()) + GAP)
                        .sum()
                - GAP;
        Pen previous = Pen.NEUTRAL;
        for (Item item : items) {
            List<String> label = TextStyle.LABEL.wrap(item.label(), room - SAMPLE - 6, MOST_LINES);
            double width =
                    label.size() > 1 ? room : item.sampleWidth() + 6 + TextStyle.LABEL.width(String.join("", label));
            // The keys that explain the marks start a line, unless all fit on one.
            boolean explains = item.pen().equals(Pen.NEUTRAL) && !previous.equals(Pen.NEUTRAL) && total > room;
            previous = item.pen();
            if (x > 0 && (explains || x + width > room)) {
                x = 0;
                line++;
            }
            placed.add(new Placed(item, label, x, line));
            x += width + GAP;
            line += Math.max(0, label.size() - 1);
        }
        return placed;
    }
}
