package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.DelimitedText;
import io.fabrictwin.model.config.DelimitedText.TableLine;
import io.fabrictwin.model.config.HeapGuard;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.model.units.Sizes;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A user's table of how many tokens each rank sends to each expert. It has either the columns rank, expert and tokens,
 * or a column for each expert and a row for each rank. Without ranks, one set of counts holds for them all.
 */
final class RoutingTable {
    private static final int MOST_BYTES = 64 << 20;
    private static final int MOST_TOKENS = 1 << 20;
    /** A whole number, also as NumPy saves it. "1.200" is left out, since its point may part thousands. */
    private static final Pattern COUNT = Pattern.compile("\\+?(\\d{1,9}([.,]0{1,2})?|\\d(\\.\\d{1,20})?[eE]\\+?0?\\d)");

    private static final Pattern GROUPED = Pattern.compile("\\d{1,3}([.,'’\\h]\\d{3}){1,2}");
    private static final Pattern EXPERT_COLUMN = Pattern.compile("(?i)(?:e|exp|expert)?[ _-]?(\\d{1,9})");
    private static final Pattern RANK = Pattern.compile("((source|src)[ _-]?)?rank|source|src");
    private static final Pattern EXPERT = Pattern.compile("expert([ _-]?id)?");
    private static final Pattern TOKENS = Pattern.compile("(num[ _-]?)?tokens|counts?");

    private final Path file;
    private final int[][] counts;

    private RoutingTable(Path file, int ranks, int experts) {
        this.file = file;
        counts = new int[ranks][experts];
    }

    static int[][] read(Path file, int ranks, int experts) {
        return HeapGuard.reading(file, () -> new RoutingTable(file, ranks, experts).read());
    }

    private int[][] read() {
        List<TableLine> lines = DelimitedText.lines(TextFiles.read(file, MOST_BYTES), this::opens, this::at).stream()
                .map(line -> new TableLine(trimmed(line.cells()), line.number()))
                .filter(line -> !line.cells().isEmpty() && !isComment(line.cells()))
                .toList();
        if (lines.isEmpty()) {
            throw new BadInputException(file + ": no table of counts is here; give the columns rank, expert and tokens,"
                    + " or a row of " + counts[0].length + " counts for each rank");
        }
        if (column(lines.get(0).cells(), EXPERT) >= 0) {
            readList(lines);
        } else if (namesExperts(lines.get(0).cells())) {
            readNamedColumns(lines);
        } else {
            readMatrix(lines);
        }
        return counts;
    }

    /** The fewest tokens that a rank needs to send its counts. */
    static int tokensNeeded(int[][] counts, int topK) {
        return (int) Arrays.stream(counts)
                .mapToLong(row -> Math.max(
                        Arrays.stream(row).max().orElseThrow(),
                        Sizes.ceilDiv(Arrays.stream(row).asLongStream().sum(), topK)))
                .map(tokens -> Math.min(tokens, Integer.MAX_VALUE))
                .max()
                .orElseThrow();
    }

    private boolean opens(List<String> cells) {
        List<String> filled = trimmed(cells);
        long counted = filled.stream()
                .skip(1)
                .filter(COUNT.asMatchPredicate().or(GROUPED.asMatchPredicate()))
                .count();
        // A first row with a faulty cell must be refused, and not passed over as a title.
        long needed = filled.size() >= counts[0].length ? (filled.size() + 1) / 2 : filled.size() - 1;
        return counted >= Math.max(1, needed)
                || namesExperts(filled)
                || (column(filled, EXPERT) >= 0 && (column(filled, TOKENS) >= 0 || column(filled, RANK) >= 0));
    }

    private static boolean namesExperts(List<String> header) {
        return column(header, RANK) >= 0
                && header.stream().filter(EXPERT_COLUMN.asMatchPredicate()).count() >= 2;
    }

    /** A spreadsheet's error, such as #N/A, starts like a comment but has counts beside it. */
    private static boolean isComment(List<String> cells) {
        return cells.get(0).startsWith("# ")
                || cells.get(0).startsWith("```")
                || (cells.get(0).startsWith("#") && cells.stream().noneMatch(COUNT.asMatchPredicate()));
    }

    private void readList(List<TableLine> lines) {
        List<String> header = lines.get(0).cells();
        if (column(header, TOKENS) < 0) {
            throw at(lines.get(0).number()).error("the column tokens is missing; add it");
        }
        int rankColumn = column(header, RANK);
        boolean[][] seen = new boolean[counts.length][counts[0].length];
        for (TableLine line : underHeader(lines)) {
            int rank = rankColumn < 0 ? 0 : rank(line, rankColumn);
            int expert = number(line, cell(line, column(header, EXPERT)), counts[0].length - 1, "an expert");
            if (seen[rank][expert]) {
                throw at(line.number())
                        .error("expert " + expert + " is listed twice for one rank; keep one layer of one step");
            }
            seen[rank][expert] = true;
            counts[rank][expert] = tokens(line, column(header, TOKENS));
        }
        if (rankColumn < 0) {
            Arrays.fill(counts, counts[0]);
        }
    }

    private List<TableLine> underHeader(List<TableLine> lines) {
        List<String> header = lines.get(0).cells();
        List<TableLine> rows =
                lines.stream().filter(line -> !line.cells().equals(header)).toList();
        for (TableLine row : rows) {
            if (row.cells().size() > header.size()) {
                throw at(row.number())
                        .error("this row has more cells than the header; write counts without separators");
            }
        }
        return rows;
    }

    /** Columns such as rank, e0, e1, in any order and beside any others. */
    private void readNamedColumns(List<TableLine> lines) {
        List<String> header = lines.get(0).cells();
        int[] columns = expertColumns(lines.get(0));
        List<TableLine> rows = underHeader(lines);
        requireRows(rows.size(), lines.get(0));
        boolean[] seen = new boolean[counts.length];
        for (TableLine row : rows) {
            int rank = rows.size() == 1 ? 0 : rank(row, column(header, RANK));
            if (seen[rank]) {
                throw at(row.number()).error("rank " + rank + " is listed twice; keep one layer of one step");
            }
            seen[rank] = true;
            Arrays.setAll(counts[rank], expert -> tokens(row, columns[expert]));
        }
        if (rows.size() == 1) {
            Arrays.fill(counts, counts[0]);
        }
    }

    /** In the order of the experts' numbers, which may start at 0 or 1. */
    private int[] expertColumns(TableLine header) {
        List<String> cells = header.cells();
        SortedMap<Integer, Integer> columns = new TreeMap<>();
        for (int column = 0; column < cells.size(); column++) {
            Matcher name = EXPERT_COLUMN.matcher(cells.get(column));
            if (name.matches() && columns.put(Integer.valueOf(name.group(1)), column) != null) {
                throw at(header.number()).error("two columns mean expert " + name.group(1) + "; keep one of them");
            }
        }
        if (columns.size() != counts[0].length) {
            throw at(header.number())
                    .error("the header has columns for " + columns.size() + " of " + counts[0].length
                            + " experts; give one for each, or set workload.experts");
        }
        return columns.values().stream().mapToInt(Integer::intValue).toArray();
    }

    private void requireRows(int rows, TableLine first) {
        if (rows != 1 && rows != counts.length) {
            throw at(first.number())
                    .error("the table has " + rows + " rows of counts; give one for each of the " + counts.length
                            + " ranks, or one for them all");
        }
    }

    private void readMatrix(List<TableLine> all) {
        int experts = counts[0].length;
        // A spreadsheet's header may be the experts' numbers.
        List<String> first = all.get(0).cells();
        List<String> ids = IntStream.range(0, experts).mapToObj(String::valueOf).toList();
        boolean headed = all.size() != counts.length
                && all.size() > 1
                && first.subList(Math.max(0, first.size() - experts), first.size())
                        .equals(ids);
        List<TableLine> lines = all.subList(headed ? 1 : 0, all.size());
        requireRows(lines.size(), lines.get(0));
        int labels = lines.get(0).cells().size() == experts + 1 ? 1 : 0;
        for (int rank = 0; rank < counts.length; rank++) {
            TableLine line = lines.get(rank % lines.size());
            if (line.cells().size() != experts + labels) {
                throw at(line.number())
                        .error("this row has " + line.cells().size() + " cells for " + experts
                                + " experts; give a count for each, or set workload.experts");
            }
            if (labels == 1 && lines.size() > 1 && !line.cells().get(0).matches("\\D*" + rank + "(\\.0)?")) {
                throw at(line.number())
                        .error("this row should start with rank " + rank + ", or have " + experts
                                + " cells; list the ranks in order, or set workload.experts");
            }
            Arrays.setAll(counts[rank], expert -> tokens(line, labels + expert));
        }
    }

    /** Also from a label such as "rank 3" or "GPU3". */
    private int rank(TableLine line, int column) {
        return number(
                line,
                cell(line, column).replaceFirst("(?i)^(rank|gpu|r)[ _-]?(?=\\d)", ""),
                counts.length - 1,
                "a rank");
    }

    private int tokens(TableLine line, int column) {
        return number(line, cell(line, column), MOST_TOKENS, "a count of tokens");
    }

    private static String cell(TableLine line, int column) {
        return column < line.cells().size() ? line.cells().get(column) : "";
    }

    private int number(TableLine line, String cell, int most, String what) {
        double value = COUNT.matcher(cell).matches() ? Double.parseDouble(cell.replace(',', '.')) : -1;
        if (value < 0 || value > most || value != Math.rint(value)) {
            throw at(line.number())
                    .error("'" + cell + "' is not " + what + "; write a whole number from 0 to " + most
                            + (GROUPED.matcher(cell).matches() ? ", with no separator of thousands" : ""));
        }
        return (int) value;
    }

    private static int column(List<String> header, Pattern name) {
        return IntStream.range(0, header.size())
                .filter(i -> name.matcher(header.get(i).strip().toLowerCase(Locale.ROOT))
                        .matches())
                .findFirst()
                .orElse(-1);
    }

    /** Spreadsheets pad rows with empty cells. */
    private static List<String> trimmed(List<String> cells) {
        int end = cells.size();
        while (end > 0 && cells.get(end - 1).isBlank()) {
            end--;
        }
        return cells.subList(0, end);
    }

    private Origin at(int line) {
        return new Origin(file.toString(), line);
    }
}
