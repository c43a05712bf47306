package io.fabrictwin.reports.chart;

import io.fabrictwin.reports.text.Words;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tiers of a fabric from the top down. Each switch or node has its links drawn upward, as heavy as their load. */
public record FabricMap(List<Tier> tiers) implements Drawing {
    private static final int MOST_BOXES = 6;
    private static final int MOST_LINKS = 16;
    private static final double BAND = 24;
    private static final double WIRE = 46;
    private static final double BOX = 46;
    private static final double GAP = 12;
    private static final double BUSY = 0.9;

    /** @param load from 0 to 1, in its busier direction */
    public record Wire(String name, double load) {}

    public record Box(String name, List<Wire> wires) {
        private Wire busiest() {
            return Collections.max(wires, Comparator.comparingDouble(Wire::load));
        }
    }

    /** @param above what its links lead to */
    public record Tier(String above, List<Box> boxes) {}

    @Override
    public double height() {
        return tiers.size() * (BAND + WIRE + BOX + GAP);
    }

    @Override
    public Legend legend() {
        return new Legend(Stream.of(0.1, 0.5, BUSY)
                .map(load ->
                        Legend.Item.box(Words.percent(100 * load) + (load == BUSY ? " or more" : " load"), pen(load)))
                .toList());
    }

    @Override
    public ValueTable values() {
        return new ValueTable(
                List.of("Link", "Load"),
                tiers.stream()
                        .flatMap(tier -> tier.boxes().stream())
                        .flatMap(box ->
                                box.wires().stream().map(wire -> new Wire(box.name() + "/" + wire.name(), wire.load())))
                        .sorted(Comparator.comparingDouble(wire -> -wire.load()))
                        .map(wire -> List.of(wire.name(), Words.percent(100 * wire.load())))
                        .toList());
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area) {
        draw(g, area, tooltip -> {});
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area, Consumer<Tooltip> tooltips) {
        double y = area.getY();
        for (Tier tier : tiers) {
            List<Box> boxes = busiest(tier.boxes(), box -> box.busiest().load(), MOST_BOXES);
            boolean cut = boxes.size() < tier.boxes().size()
                    || boxes.stream().anyMatch(box -> box.wires().size() > MOST_LINKS);
            g.setStroke(Pen.THIN);
            Pen.paint(g, new Rectangle2D.Double(area.getX(), y, area.getWidth(), BAND), Palette.GRID, Palette.GRID);
            TextStyle.LABEL.centred(
                    g,
                    tier.above() + (cut ? " (only the busiest below are drawn)" : ""),
                    area.getCenterX(),
                    y + BAND / 2);
            double width = (area.getWidth() + GAP) / boxes.size();
            for (int i = 0; i < boxes.size(); i++) {
                drawBox(
                        g,
                        boxes.get(i),
                        new Rectangle2D.Double(area.getX() + i * width, y + BAND + WIRE, width - GAP, BOX),
                        tooltips);
            }
            y += BAND + WIRE + BOX + GAP;
        }
    }

    private static void drawBox(Graphics2D g, Box box, Rectangle2D place, Consumer<Tooltip> tooltips) {
        List<Wire> wires = busiest(box.wires(), Wire::load, MOST_LINKS);
        for (int i = 0; i < wires.size(); i++) {
            Wire wire = wires.get(i);
            double x = place.getX() + (i + 0.5) * place.getWidth() / wires.size();
            double thickness = 1.5 + 5 * wire.load();
            g.setColor(pen(wire.load()).colour());
            g.fill(new Rectangle2D.Double(x - thickness / 2, place.getY() - WIRE, thickness, WIRE));
            tooltips.accept(new Tooltip(
                    x,
                    place.getY() - WIRE / 2,
                    box.name() + "/" + wire.name() + ": " + Words.percent(100 * wire.load())));
        }
        g.setStroke(Pen.THIN);
        Pen.paint(g, place, Palette.PANEL, Palette.MUTED);
        Wire most = box.busiest();
        TextStyle.STRONG.centred(g, box.name(), place.getCenterX(), place.getY() + 14);
        TextStyle.SMALL
                .in(most.load() >= BUSY ? Palette.ALERT : Palette.MUTED)
                .centred(
                        g,
                        most.name() + ": " + Words.percent(100 * most.load()),
                        place.getCenterX(),
                        place.getY() + 34);
    }

    /** In their own order. */
    private static <T> List<T> busiest(List<T> items, ToDoubleFunction<T> load, int most) {
        return IntStream.range(0, items.size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -load.applyAsDouble(items.get(i))))
                .limit(most)
                .sorted()
                .map(items::get)
                .toList();
    }

    private static Pen pen(double load) {
        return new Pen(load >= BUSY ? Palette.ALERT : Palette.tint(Palette.BLUE, 0.25 + 0.75 * load), 0);
    }
}
