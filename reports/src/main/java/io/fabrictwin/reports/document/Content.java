package io.fabrictwin.reports.document;

import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.text.Words;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One piece of a section. All text is plain: each writer escapes it for its own format. */
public sealed interface Content {
    record Paragraph(String text) implements Content {}

    record Bullets(List<String> items) implements Content {}

    /** Text to copy, such as a command. */
    record Code(String text) implements Content {}

    record Chart(Figure figure) implements Content {}

    /** {@code folded} starts it closed, where the format can. */
    record Table(String caption, List<String> header, List<List<Cell>> rows, boolean folded) implements Content {
        public static final int MOST_ROWS = 300;
        private static final int MOST_COLUMNS = 7;

        /** Cut to {@link #MOST_ROWS}, which the caption then says. */
        public static <T> Table of(String caption, List<String> header, List<T> items, Function<T, List<Cell>> row) {
            String cut = items.size() > MOST_ROWS
                    ? "(the first " + MOST_ROWS + " of " + Words.count(items.size(), "row") + ")"
                    : "";
            return new Table(
                    Words.join(" ", caption, cut),
                    header,
                    items.stream().limit(MOST_ROWS).map(row).toList(),
                    items.size() > 30);
        }

        /** With its rows as columns, if it is too wide for a page and short enough for that. */
        public Table upright() {
            if (header.size() <= MOST_COLUMNS || rows.size() > 5) {
                return this;
            }
            List<String> names = Stream.concat(
                            Stream.of(header.get(0)),
                            rows.stream().map(row -> row.get(0).text()))
                    .toList();
            List<List<Cell>> columns = IntStream.range(1, header.size())
                    .mapToObj(column -> Stream.concat(
                                    Stream.of(Cell.of(header.get(column))),
                                    rows.stream().map(row -> row.get(column)))
                            .toList())
                    .toList();
            return new Table(caption, names, columns, folded);
        }

        /** Tables that each fit a page's width, and each start with the first column. */
        public List<Table> parts() {
            int count = Math.max(1, (header.size() - 2) / (MOST_COLUMNS - 1) + 1);
            return count == 1
                    ? List.of(this)
                    : IntStream.range(0, count)
                            .mapToObj(part -> {
                                int[] columns = IntStream.concat(
                                                IntStream.of(0),
                                                IntStream.range(
                                                        1 + part * (header.size() - 1) / count,
                                                        1 + (part + 1) * (header.size() - 1) / count))
                                        .toArray();
                                return new Table(
                                        caption + " (part " + (part + 1) + " of " + count + ")",
                                        Arrays.stream(columns)
                                                .mapToObj(header::get)
                                                .toList(),
                                        rows.stream()
                                                .map(row -> Arrays.stream(columns)
                                                        .mapToObj(row::get)
                                                        .toList())
                                                .toList(),
                                        folded);
                            })
                            .toList();
        }

        public Table closed() {
            return new Table(caption, header, rows, true);
        }

        public boolean isNumeric(int column) {
            return rows.stream().anyMatch(row -> row.get(column).tone() == Cell.Tone.NUMBER);
        }
    }
}
