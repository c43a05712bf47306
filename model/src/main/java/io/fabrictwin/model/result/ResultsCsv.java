package io.fabrictwin.model.result;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/** Writes rows as CSV. A text cell that a spreadsheet would run as a formula gets a leading apostrophe. */
public final class ResultsCsv {
    private static final CSVFormat FORMAT =
            CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();
    private static final Pattern FORMULA = Pattern.compile("'*[=+@\\t\\r-].*", Pattern.DOTALL);
    private static final Pattern NUMBER = Pattern.compile("-\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

    private ResultsCsv() {}

    /** results.csv: the arm, the swept keys, the fixed columns, and then any others. */
    public static void write(Run run, Appendable out) throws IOException {
        write(firstColumns(run), run.rows(), out);
    }

    public static List<String> firstColumns(Run run) {
        List<String> fixed = Columns.FIXED.stream().map(Column::name).toList();
        return Stream.concat(run.keyColumns().stream().filter(name -> !fixed.contains(name)), fixed.stream())
                .toList();
    }

    /** The columns named first, then the others in the order in which they appear. */
    public static void write(List<String> first, List<Row> rows, Appendable out) throws IOException {
        Set<String> columns = new LinkedHashSet<>(first);
        rows.forEach(row -> columns.addAll(row.cells().keySet()));
        print(columns, out);
        rows.forEach(row -> print(row, columns, out));
    }

    /** For a table too long to hold: its first row decides the columns. */
    public static void write(Stream<Row> rows, Appendable out) {
        Set<String> columns = new LinkedHashSet<>();
        rows.forEachOrdered(row -> {
            if (columns.isEmpty()) {
                columns.addAll(row.cells().keySet());
                print(columns, out);
            }
            print(row, columns, out);
        });
    }

    private static void print(Row row, Set<String> columns, Appendable out) {
        print(
                columns.stream()
                        .map(column -> row.cells().getOrDefault(column, ""))
                        .toList(),
                out);
    }

    static void print(Collection<String> cells, Appendable out) {
        Object[] guarded = cells.toArray();
        for (int i = 0; i < guarded.length; i++) {
            guarded[i] = guard((String) guarded[i]);
        }
        try {
            FORMAT.printRecord(out, guarded);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String guard(String cell) {
        return !cell.isEmpty()
                        && !Character.isLetterOrDigit(cell.charAt(0))
                        && FORMULA.matcher(cell).matches()
                        && !NUMBER.matcher(cell).matches()
                ? "'" + cell
                : cell;
    }

    /** The text of a cell that this class wrote. */
    public static String unguard(String cell) {
        return cell.startsWith("'") && FORMULA.matcher(cell).matches() ? cell.substring(1) : cell;
    }
}
