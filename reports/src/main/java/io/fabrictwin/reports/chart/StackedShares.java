package io.fabrictwin.reports.chart;

import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Wholes cut into their parts, a bar for each. All bars are as long, so that a short time's parts show beside a long one's. */
public record StackedShares(String whole, String part, List<Bar> bars) implements Drawing {
    private static final double ROW = 50;
    private static final double THICKNESS = 22;

    /** @param shares by the part's name, each from 0 to 1 */
    public record Bar(String name, Unit unit, double total, Map<String, Double> shares) {}

    /** The largest first, so that those get the most distinct colours. */
    private List<String> parts() {
        Map<String, Double> sums = new TreeMap<>();
        bars.forEach(bar -> bar.shares().forEach((name, share) -> sums.merge(name, share, Double::sum)));
        return sums.keySet().stream()
                .sorted(Comparator.comparingDouble(name -> -sums.getOrDefault(name, 0.0)))
                .toList();
    }

    private static Pen pen(int index) {
        return index < Palette.SIZE ? Pen.of(index) : Pen.of(index).faded();
    }

    @Override
    public double height() {
        return ROW * bars.size();
    }

    @Override
    public Legend legend() {
        List<String> parts = parts();
        return new Legend(IntStream.range(0, parts.size())
                .mapToObj(i -> Legend.Item.box(parts.get(i), pen(i)))
                .toList());
    }

    @Override
    public ValueTable values() {
        return new ValueTable(
                List.of("Point", part, "Share", whole),
                bars.stream()
                        .flatMap(bar -> parts().stream()
                                .filter(bar.shares()::containsKey)
                                .map(name -> {
                                    double share = bar.shares().getOrDefault(name, 0.0);
                                    return List.of(
                                            bar.name(),
                                            name,
                                            Words.percent(100 * share),
                                            bar.unit().format(share * bar.total()));
                                }))
                        .toList());
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area) {
        List<String> parts = parts();
        double y = area.getY();
        for (Bar bar : bars) {
            TextStyle.STRONG.left(
                    g,
                    TextStyle.STRONG.fit(bar.name() + ": " + bar.unit().format(bar.total()), WIDTH),
                    area.getX(),
                    y + 12);
            double x = area.getX();
            for (int i = 0; i < parts.size(); i++) {
                double share = bar.shares().getOrDefault(parts.get(i), 0.0);
                Rectangle2D box =
                        new Rectangle2D.Double(x, y + 24, Math.max(0, share * area.getWidth() - 1), THICKNESS);
                g.setColor(pen(i).colour());
                g.fill(box);
                label(g, box, pen(i), parts.get(i), Words.percent(100 * share));
                x += share * area.getWidth();
            }
            y += ROW;
        }
    }

    private static void label(Graphics2D g, Rectangle2D box, Pen pen, String name, String percent) {
        Color fill = pen.colour();
        boolean dark = 0.3 * fill.getRed() + 0.59 * fill.getGreen() + 0.11 * fill.getBlue() < 135;
        TextStyle style = TextStyle.bold(13).in(dark ? Color.WHITE : Palette.INK);
        Stream.of(name + " " + percent, percent)
                .filter(text -> style.width(text) + 8 <= box.getWidth())
                .findFirst()
                .ifPresent(text -> style.centred(g, text, box.getCenterX(), box.getCenterY()));
    }
}
