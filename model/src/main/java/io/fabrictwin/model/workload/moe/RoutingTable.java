package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.DelimitedText;
import io.fabrictwin.model.config.DelimitedText.TableLine;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.model.units.Sizes;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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
        RoutingTable table = new RoutingTable(file, ranks, experts);
        List<TableLine> lines = DelimitedText.lines(TextFiles.read(file, MOST_BYTES), table::opens, table::at).stream()
                .map(line -> new TableLine(trimmed(line.cells()), line.number()))
                .filter(line -> !line.cells().isEmpty() && !isComment(line.cells()))
                .toList();
        if (lines.isEmpty()) {
            throw new BadInputException(file + ": no table of counts is here; give the columns rank, expert and tokens,"
                    + " or a row of " + experts + " counts for each rank");
        }
        if (column(lines.get(0).cells(), EXPERT) >= 0) {
            table.readList(lines);
        } else {
            table.readMatrix(lines);
        }
        return table.counts;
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
        boolean counted = filled.size() >= 2 && filled.stream().skip(1).allMatch(COUNT.asMatchPredicate());
        return counted || (column(filled, EXPERT) >= 0 && column(filled, TOKENS) >= 0);
    }

    /** A spreadsheet's error, such as #N/A, starts like a comment but has counts beside it. */
    private static boolean isComment(List<String> cells) {
        return cells.get(0).startsWith("# ")
                || (cells.get(0).startsWith("#") && cells.stream().noneMatch(COUNT.asMatchPredicate()));
    }

    private void readList(List<TableLine> lines) {
        List<String> header = lines.get(0).cells();
        int rankColumn = column(header, RANK);
        boolean[][] seen = new boolean[counts.length][counts[0].length];
        for (TableLine line : lines.subList(1, lines.size())) {
            if (line.cells().equals(header)) {
                continue;
            }
            if (line.cells().size() > header.size()) {
                throw at(line.number())
                        .error("this row has more cells than the header; write counts without separators");
            }
            int rank = rankColumn < 0 ? 0 : number(line, rankColumn, counts.length - 1, "a rank");
            int expert = number(line, column(header, EXPERT), counts[0].length - 1, "an expert");
            if (seen[rank][expert]) {
                throw at(line.number())
                        .error("expert " + expert + " is listed twice for one rank; keep one layer of one step");
            }
            seen[rank][expert] = true;
            counts[rank][expert] = number(line, column(header, TOKENS), MOST_TOKENS, "a count of tokens");
        }
        if (rankColumn < 0) {
            Arrays.fill(counts, counts[0]);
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
        if (lines.size() != 1 && lines.size() != counts.length) {
            throw at(lines.get(0).number())
                    .error("the table has " + lines.size() + " rows of counts; give one for each of the "
                            + counts.length + " ranks, or one for them all");
        }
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
            Arrays.setAll(counts[rank], expert -> number(line, labels + expert, MOST_TOKENS, "a count of tokens"));
        }
    }

    private int number(TableLine line, int column, int most, String what) {
        String cell = column < line.cells().size() ? line.cells().get(column) : "";
        double value = COUNT.matcher(cell).matches() ? Double.parseDouble(cell.replace(',', '.')) : -1;
        if (value < 0 || value > most || value != Math.rint(value)) {
            throw at(line.number()).error("'" + cell + "' is not " + what + "; write a whole number from 0 to " + most);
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
