package io.fabrictwin.reports.document;

import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.chart.TextStyle;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts a report into strips, none of which may be split, and deals them onto pages. Lengths are in points. */
final class PdfLayout {
    static final double WIDTH = 511;
    static final double HEIGHT = 750;

    private static final TextStyle BODY = TextStyle.regular(10);
    private static final TextStyle CELL = TextStyle.regular(8);
    private static final TextStyle HEAD = TextStyle.bold(8);
    private static final double PADDING = 8;

    /**
     * @param sticky whether it must share a page with the next strip
     * @param heading repeated above it if it starts a page
     */
    record Strip(double height, boolean sticky, @Nullable Strip heading, Consumer<Graphics2D> painter) {}

    private final List<Strip> strips = new ArrayList<>();

    PdfLayout(Document document) {
        List<String> conclusion = document.conclusion();
        text(TextStyle.bold(11).in(Palette.BLUE), document.title(), 4, false);
        text(TextStyle.bold(15), conclusion.get(0), 8, false);
        bullets(conclusion.subList(1, conclusion.size()));
        if (!document.question().isEmpty()) {
            text(BODY.in(Palette.MUTED), "The study asks: " + document.question(), 4, false);
        }
        for (Section section : document.sections()) {
            gap(10, false);
            text(TextStyle.bold(13), section.title(), 5, true);
            section.blocks().forEach(this::block);
        }
    }

    List<List<Strip>> pages() {
        List<List<Strip>> pages = new ArrayList<>();
        List<Strip> page = new ArrayList<>();
        double used = 0;
        for (int first = 0, last; first < strips.size(); first = last + 1) {
            last = first;
            while (strips.get(last).sticky() && last + 1 < strips.size()) {
                last++;
            }
            List<Strip> together = strips.subList(first, last + 1);
            double height = together.stream().mapToDouble(Strip::height).sum();
            if (used + height > HEIGHT && !page.isEmpty()) {
                pages.add(page);
                page = new ArrayList<>();
                used = 0;
                Strip heading = together.get(0).heading();
                if (heading != null) {
                    page.add(heading);
                    used = heading.height();
                }
            }
            page.addAll(together);
            used += height;
        }
        pages.add(page);
        return pages;
    }

    private void block(Content block) {
        if (block instanceof Content.Paragraph paragraph) {
            text(BODY, paragraph.text(), 6, false);
        } else if (block instanceof Content.Bullets bullets) {
            bullets(bullets.items());
        } else if (block instanceof Content.Code code) {
            code.text().lines().forEach(line -> text(BODY.in(Palette.BLUE), line, 4, false));
        } else if (block instanceof Content.Chart chart) {
            Figure figure = chart.figure();
            double scale = Math.min(WIDTH / Figure.WIDTH, (HEIGHT - 50) / figure.height());
            strips.add(new Strip(scale * figure.height() + 8, false, null, g -> {
                g.scale(scale, scale);
                figure.draw(g);
            }));
        } else if (block instanceof Content.Table table) {
            table.parts().forEach(this::table);
        }
    }

    private void text(TextStyle type, String text, double after, boolean sticky) {
        for (String line : type.wrap(text, WIDTH)) {
            strips.add(new Strip(type.lineHeight(), sticky, null, g -> type.lines(g, List.of(line), 0, 0)));
        }
        gap(after, sticky);
    }

    private void gap(double height, boolean sticky) {
        strips.add(new Strip(height, sticky, null, g -> {}));
    }

    private void bullets(List<String> items) {
        for (String item : items) {
            List<String> lines = BODY.wrap(item, WIDTH - 12, 40);
            strips.add(new Strip(lines.size() * BODY.lineHeight() + 4, false, null, g -> {
                BODY.lines(g, List.of("•"), 2, 0);
                BODY.lines(g, lines, 12, 0);
            }));
        }
    }

    private void table(Content.Table table) {
        double[] widths = columnWidths(table);
        text(TextStyle.bold(10), table.caption(), 3, true);
        Strip header = row(table, widths, Cell.row(table.header().toArray(String[]::new)), null);
        strips.add(header);
        table.rows().forEach(cells -> strips.add(row(table, widths, cells, header)));
        gap(10, false);
    }

    /** A row with no {@code header} is the header. */
    private static Strip row(Content.Table table, double[] widths, List<Cell> cells, @Nullable Strip header) {
        List<TextStyle> types =
                cells.stream().map(cell -> header == null ? HEAD : type(cell)).toList();
        List<List<String>> texts = IntStream.range(0, cells.size())
                .mapToObj(i -> types.get(i).wrap(cells.get(i).text(), Math.max(4, widths[i] - PADDING + 0.1), 12))
                .toList();
        double height =
                5 + CELL.lineHeight() * texts.stream().mapToInt(List::size).reduce(1, Math::max);
        return new Strip(height, header == null, header, g -> {
            g.setColor(header == null ? Palette.MUTED : Palette.GRID);
            g.fill(new Rectangle2D.Double(0, height - 0.5, Arrays.stream(widths).sum(), 0.5));
            double x = 0;
            for (int i = 0; i < widths.length; i++) {
                TextStyle type = types.get(i);
                double y = 2 + CELL.lineHeight() / 2;
                for (String line : texts.get(i)) {
                    if (table.isNumeric(i)) {
                        type.right(g, line, x + widths[i] - PADDING, y);
                    } else {
                        type.left(g, line, x, y);
                    }
                    y += CELL.lineHeight();
                }
                x += widths[i];
            }
        });
    }

    private static TextStyle type(Cell cell) {
        return switch (cell.tone()) {
            case GOOD -> HEAD.in(Palette.GOOD);
            case BAD -> HEAD.in(Palette.ALERT);
            case PLAIN, NUMBER -> CELL;
        };
    }

    /** Narrow columns get all that they need, and the wide ones share the rest. */
    private static double[] columnWidths(Content.Table table) {
        double[] wanted = IntStream.range(0, table.header().size())
                .mapToDouble(column -> PADDING
                        + Stream.concat(
                                        Arrays.stream(table.header().get(column).split(" ")),
                                        table.rows().stream()
                                                .map(row -> row.get(column).text()))
                                .mapToDouble(HEAD::width)
                                .max()
                                .orElse(0))
                .toArray();
        double[] sorted = Arrays.stream(wanted).sorted().toArray();
        double left = WIDTH;
        for (int i = 0; i < sorted.length; i++) {
            double share = left / (sorted.length - i);
            if (sorted[i] > share) {
                return Arrays.stream(wanted)
                        .map(width -> Math.min(width, share))
                        .toArray();
            }
            left -= sorted[i];
        }
        double spare = Math.min(left / wanted.length, 40);
        return Arrays.stream(wanted).map(width -> width + spare).toArray();
    }
}
