package io.fabrictwin.reports.chart;

import io.fabrictwin.reports.text.Words;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.awt.geom.RoundRectangle2D;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The stages that bytes cross, from memory to the network, each with the load of its resources. */
public record DataPath(List<Route> routes) implements Drawing {
    private static final double HEADING = 32;
    private static final double GAUGE = 54;
    private static final double ARROW = 16;
    private static final Pattern OWNER = Pattern.compile("([^/]+/[^/]+/|[^/]+/|share of the )(.+)");

    /** {@code load} is from 0 to 1. */
    public record Gauge(String resource, double load) {}

    public record Stage(String kind, List<Gauge> gauges, boolean bottleneck) {}

    public record Route(String name, List<Stage> stages) {
        private double boxHeight() {
            return 34
                    + GAUGE
                            * stages.stream()
                                    .mapToInt(stage -> stage.gauges().size())
                                    .max()
                                    .orElse(1);
        }
    }

    @Override
    public double height() {
        return routes.stream()
                .mapToDouble(route -> HEADING + route.boxHeight() + 4)
                .sum();
    }

    @Override
    public ValueTable values() {
        return new ValueTable(
                List.of("Point", "Resource", "Load"),
                routes.stream()
                        .flatMap(route -> route.stages().stream()
                                .flatMap(stage -> stage.gauges().stream())
                                .map(gauge ->
                                        List.of(route.name(), gauge.resource(), Words.percent(100 * gauge.load()))))
                        .toList());
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area) {
        int most =
                routes.stream().mapToInt(route -> route.stages().size()).max().orElse(1);
        double width = Math.min(260, (area.getWidth() - (most - 1) * ARROW) / most);
        double y = area.getY();
        for (Route route : routes) {
            TextStyle.STRONG.left(g, TextStyle.STRONG.fit(route.name(), WIDTH), area.getX(), y + HEADING - 15);
            y += HEADING;
            for (int i = 0; i < route.stages().size(); i++) {
                double x = area.getX() + i * (width + ARROW);
                if (i > 0) {
                    g.setColor(Palette.MUTED);
                    Pen.arrow(g, x - ARROW + 2, x - 2, y + route.boxHeight() / 2);
                }
                drawStage(g, route.stages().get(i), new Rectangle2D.Double(x, y, width, route.boxHeight()));
            }
            y += route.boxHeight() + 4;
        }
    }

    private static void drawStage(Graphics2D g, Stage stage, Rectangle2D box) {
        boolean limit = stage.bottleneck();
        g.setStroke(limit ? Pen.of(0).stroke() : Pen.THIN);
        Pen.paint(
                g,
                new RoundRectangle2D.Double(box.getX(), box.getY(), box.getWidth(), box.getHeight(), 10, 10),
                limit ? Palette.tint(Palette.ALERT, 0.06) : Palette.PANEL,
                limit ? Palette.ALERT : Palette.GRID);
        double left = box.getX() + 7;
        double room = box.getWidth() - 14;
        TextStyle heading = limit ? TextStyle.STRONG.in(Palette.ALERT) : TextStyle.LABEL;
        String marked = stage.kind() + ": the limit";
        heading.left(
                g,
                limit && heading.width(marked) <= room ? marked : heading.fit(stage.kind(), room),
                left,
                box.getY() + 17);
        double y = box.getY() + 32;
        for (Gauge gauge : stage.gauges()) {
            String load = Math.round(100 * gauge.load()) + "%";
            List<String> lines = lines(gauge.resource());
            for (int line = 0; line < lines.size(); line++) {
                TextStyle.SMALL.in(Palette.MUTED).left(g, lines.get(line), left, y + 8 + 15 * line);
            }
            double bar = room - 38;
            TextStyle.bold(13).right(g, load, left + room, y + 40);
            g.setColor(Palette.GRID);
            g.fill(new Rectangle2D.Double(left, y + 35, bar, 10));
            g.setColor(limit ? Palette.ALERT : Palette.BLUE);
            g.fill(new Rectangle2D.Double(left, y + 35, bar * Math.min(1, gauge.load()), 10));
            y += GAUGE;
        }
    }

    /** "node0/nic3/" above "pipeline0/tx", so that a narrow box holds the whole name. */
    private static List<String> lines(String resource) {
        Matcher owner = OWNER.matcher(resource);
        return owner.matches() ? List.of(owner.group(1), owner.group(2)) : List.of(resource);
    }
}
