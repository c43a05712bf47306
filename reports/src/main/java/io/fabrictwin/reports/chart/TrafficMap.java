package io.fabrictwin.reports.chart;

import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.reports.text.Unit;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Who sends how much to whom: a matrix for each point, on one colour scale. */
public final class TrafficMap implements Drawing {
    private static final int MOST_CELLS = 64;
    private static final double AXIS = 48;

    public record Panel(String name, List<Telemetry.Traffic> traffic) {}

    private final List<String> names;
    private final List<long[][]> cells = new ArrayList<>();
    private final int ranks;
    private final int ranksPerCell;
    private final long most;

    public TrafficMap(List<Panel> panels) {
        names = panels.stream().map(Panel::name).toList();
        ranks = 1
                + panels.stream()
                        .flatMap(panel -> panel.traffic().stream())
                        .mapToInt(pair -> Math.max(pair.from(), pair.to()))
                        .max()
                        .orElse(0);
        int binned = 1;
        while (ranks > binned * MOST_CELLS) {
            binned *= 2;
        }
        ranksPerCell = binned;
        int side = (ranks + binned - 1) / binned;
        for (Panel panel : panels) {
            long[][] matrix = new long[side][side];
            panel.traffic()
                    .forEach(pair -> matrix[pair.from() / ranksPerCell][pair.to() / ranksPerCell] += pair.bytes());
            cells.add(matrix);
        }
        most = cells.stream()
                .flatMap(Arrays::stream)
                .flatMapToLong(Arrays::stream)
                .reduce(1, Math::max);
    }

    public int ranksPerCell() {
        return ranksPerCell;
    }

    @Override
    public ValueTable values() {
        List<List<String>> rows = new ArrayList<>();
        for (int panel = 0; panel < cells.size(); panel++) {
            long[][] matrix = cells.get(panel);
            for (int from = 0; from < matrix.length; from++) {
                for (int to = 0; to < matrix.length; to++) {
                    if (matrix[from][to] > 0) {
                        rows.add(List.of(names.get(panel), ranksOf(from), ranksOf(to), Unit.BYTES.format((double)
                                matrix[from][to])));
                    }
                }
            }
        }
        return new ValueTable(List.of("Point", "From rank", "To rank", "Payload"), rows);
    }

    private String ranksOf(int cell) {
        return cell * ranksPerCell
                + (ranksPerCell > 1 ? " to " + (Math.min(ranks, (cell + 1) * ranksPerCell) - 1) : "");
    }

    @Override
    public double height() {
        return side() + 78;
    }

    @Override
    public Legend legend() {
        return new Legend(Stream.of(0.01, 0.1, 0.5, 1.0)
                .map(share -> Legend.Item.box(Unit.BYTES.format(share * most), pen(share)))
                .toList());
    }

    @Override
    public void draw(Graphics2D g, Rectangle2D area) {
        double side = side();
        double top = area.getY() + 30;
        for (int panel = 0; panel < cells.size(); panel++) {
            long[][] matrix = cells.get(panel);
            double left = area.getX() + AXIS + 14 + panel * (side + AXIS);
            double cell = side / matrix.length;
            TextStyle.STRONG.left(g, TextStyle.STRONG.fit(names.get(panel), side), left, top - 14);
            g.setStroke(Pen.THIN);
            Pen.paint(g, new Rectangle2D.Double(left, top, side, side), Palette.PANEL, Palette.GRID);
            for (int from = 0; from < matrix.length; from++) {
                for (int to = 0; to < matrix.length; to++) {
                    if (matrix[from][to] > 0) {
                        g.setColor(pen(matrix[from][to] / (double) most).colour());
                        g.fill(new Rectangle2D.Double(left + to * cell, top + from * cell, cell, cell));
                    }
                }
            }
            int step = Integer.highestOneBit(Math.max(1, (int) (2 * 44 / cell)));
            for (int i = 0; i < matrix.length; i += step) {
                String rank = String.valueOf(i * ranksPerCell);
                TextStyle.SMALL.in(Palette.MUTED).right(g, rank, left - 5, top + (i + 0.5) * cell);
                TextStyle.SMALL.in(Palette.MUTED).centred(g, rank, left + (i + 0.5) * cell, top + side + 12);
            }
            TextStyle.LABEL.centred(g, "To rank", left + side / 2, top + side + 36);
        }
        Graphics2D turned = (Graphics2D) g.create();
        turned.rotate(-Math.PI / 2, area.getX() + 8, top + side / 2);
        TextStyle.LABEL.centred(turned, "From rank", area.getX() + 8, top + side / 2);
        turned.dispose();
    }

    private double side() {
        return Math.min(380, (WIDTH - 14.0) / cells.size() - AXIS);
    }

    /** The square root keeps small flows visible beside large ones. */
    private static Pen pen(double share) {
        return new Pen(Palette.tint(Palette.BLUE.darker(), 0.15 + 0.85 * Math.sqrt(share)), 0);
    }
}
