package io.fabrictwin.reports.chart;

import io.fabrictwin.model.result.Finding;
import io.fabrictwin.reports.text.Words;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.awt.geom.RoundRectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A counterexample: a lifeline for each actor, and a row for each step, with the culprits picked out. */
public final class SequenceDiagram implements Drawing {
    private static final int MOST_STEPS = 40;
    private static final int MOST_ACTORS = 8;
    private static final String OTHERS = "others";
    private static final double HEADING = 52;
    private static final double NUMBERS = 34;

    /** {@code lines} is the step's text as drawn, and {@code top} is from the diagram's top. */
    private record Line(int index, Finding.Step step, List<String> lines, double top) {
        double height() {
            return 24 + lines.size() * TextStyle.LABEL.lineHeight();
        }
    }

    private final List<String> actors;
    private final List<Line> rows = new ArrayList<>();
    private final int current;

    /** All of a short counterexample; of a long one, its culprits and its end. */
    public SequenceDiagram(List<Finding.Step> steps) {
        this(steps, excerpt(steps), -1);
    }

    private SequenceDiagram(List<Finding.Step> steps, List<Integer> shown, int current) {
        this.current = current;
        List<String> all = shown.stream()
                .map(steps::get)
                .flatMap(step -> Stream.of(step.actor(), step.towards()))
                .filter(actor -> !actor.isEmpty())
                .distinct()
                .toList();
        actors = all.size() <= MOST_ACTORS
                ? byRank(all)
                : Stream.concat(byRank(all.subList(0, MOST_ACTORS - 1)).stream(), Stream.of(OTHERS))
                        .toList();
        double top = HEADING;
        for (int index : shown) {
            Finding.Step step = steps.get(index);
            String text = (actors.contains(step.actor()) ? "" : step.actor() + ": ") + step.action();
            Line row = new Line(index, step, TextStyle.STRONG.wrap(text, 560, 4), top);
            rows.add(row);
            top += row.height();
        }
    }

    /** For stepping through: the steps around {@code current}, with those still to come faded. */
    public static SequenceDiagram at(List<Finding.Step> steps, int current) {
        int first = current / MOST_STEPS * MOST_STEPS;
        List<Integer> page = IntStream.range(first, Math.min(steps.size(), first + MOST_STEPS))
                .boxed()
                .toList();
        return new SequenceDiagram(steps, page, current);
    }

    public int stepsShown() {
        return rows.size();
    }

    /** How far the current step's row ends above the diagram's foot. */
    public double belowCurrent() {
        return rows.stream()
                .filter(row -> row.index() > current)
                .mapToDouble(Line::height)
                .sum();
    }

    @Override
    public ValueTable values() {
        return new ValueTable(
                List.of("Step", "Who", "What"),
                rows.stream()
                        .map(row -> List.of(
                                String.valueOf(row.index() + 1),
                                row.step().actor(),
                                row.step().action()))
                        .toList());
    }

    @Override
    public double height() {
        return HEADING + rows.stream().mapToDouble(Line::height).sum() + 4;
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area) {
        double column = (area.getWidth() - NUMBERS) / Math.max(1, actors.size());
        for (Line row : rows) {
            g.setColor(background(row));
            g.fill(new Rectangle2D.Double(area.getX(), area.getY() + row.top() + 1, area.getWidth(), row.height() - 2));
        }
        for (String actor : actors) {
            double x = lifeline(area, actor);
            double width = Math.min(column - 8, 220);
            g.setStroke(Pen.OUTLINE);
            g.setColor(Palette.tint(Palette.MUTED, 0.35));
            g.draw(new Line2D.Double(x, area.getY() + 44, x, area.getMaxY()));
            Pen.paint(
                    g,
                    new RoundRectangle2D.Double(x - width / 2, area.getY() + 2, width, 42, 8, 8),
                    Palette.PANEL,
                    Palette.MUTED);
            List<String> lines = TextStyle.STRONG.wrap(actor, width - 8, 2);
            for (int i = 0; i < lines.size(); i++) {
                TextStyle.STRONG.centred(g, lines.get(i), x, area.getY() + 23 + (i - (lines.size() - 1) / 2.0) * 18);
            }
        }
        rows.forEach(row -> drawStep(g, area, row));
    }

    private void drawStep(Graphics2D g, Rectangle2D area, Line row) {
        Finding.Step step = row.step();
        TextStyle type = step.culprit() ? TextStyle.STRONG.in(Palette.ALERT) : TextStyle.LABEL;
        if (isAhead(row)) {
            type = TextStyle.LABEL.in(Palette.tint(Palette.MUTED, 0.4));
        }
        double top = area.getY() + row.top() + 4;
        double y = top + row.height() - 14;
        double from = lifeline(area, step.actor());
        double to = step.towards().isEmpty() ? from : lifeline(area, step.towards());
        double width = row.lines().stream().mapToDouble(type::width).max().orElse(0);
        double left = Math.max(area.getX() + NUMBERS, Math.min((from + to - width) / 2, area.getMaxX() - width - 6));
        g.setColor(background(row));
        g.fill(new Rectangle2D.Double(left - 3, top, width + 6, row.lines().size() * type.lineHeight()));
        type.lines(g, row.lines(), left, top);
        TextStyle.SMALL
                .in(Palette.MUTED)
                .right(g, String.valueOf(row.index() + 1), area.getX() + NUMBERS - 8, top + 10);
        g.setColor(type.colour());
        g.fill(new Ellipse2D.Double(from - 5, y - 5, 10, 10));
        if (to != from) {
            Pen.arrow(g, from, to, y);
        }
    }

    private boolean isAhead(Line row) {
        return current >= 0 && row.index() > current;
    }

    private Color background(Line row) {
        if (row.step().culprit() && !isAhead(row)) {
            return Palette.tint(Palette.ALERT, row.index() == current ? 0.2 : 0.1);
        }
        return row.index() == current ? Palette.tint(Palette.BLUE, 0.14) : Color.WHITE;
    }

    private double lifeline(Rectangle2D area, String actor) {
        int index = actors.contains(actor) ? actors.indexOf(actor) : actors.size() - 1;
        return area.getX() + NUMBERS + (index + 0.5) * (area.getWidth() - NUMBERS) / Math.max(1, actors.size());
    }

    /** A rank's lanes and its NIC stand together. */
    private static List<String> byRank(List<String> actors) {
        return Words.byRank(actors).stream().flatMap(List::stream).toList();
    }

    private static List<Integer> excerpt(List<Finding.Step> steps) {
        return IntStream.range(0, steps.size())
                .boxed()
                .sorted(Comparator.comparing(
                                (Integer index) -> !steps.get(index).culprit())
                        .thenComparing(index -> -index))
                .limit(MOST_STEPS)
                .sorted()
                .toList();
    }
}
