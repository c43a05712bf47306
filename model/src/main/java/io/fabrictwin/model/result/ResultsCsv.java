package io.fabrictwin.model.result;

import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes rows as CSV. A text cell that a spreadsheet would run as a formula gets a leading apostrophe. */
public final class ResultsCsv {
    private static final CSVFormat FORMAT =
            CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();
    private static final Pattern FORMULA = Pattern.compile("'*[=+@\\t\\r-].*", Pattern.DOTALL);
    private static final Pattern NUMBER = Pattern.compile("-\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

    private ResultsCsv() {}

    /** results.csv: the arm, the swept keys, the fixed columns, and then any others. */
    public static void write(Run run, Appendable out) throws IOException {
        List<String> fixed = Columns.FIXED.stream().map(Column::name).toList();
        write(
                Stream.concat(run.keyColumns().stream().filter(name -> !fixed.contains(name)), fixed.stream())
                        .toList(),
                run.rows(),
                out);
    }

    /** The columns named first, then the others in the order in which they appear. */
    public static void write(List<String> first, List<Row> rows, Appendable out) throws IOException {
        Set<String> columns = new LinkedHashSet<>(first);
        rows.forEach(row -> columns.addAll(row.cells().keySet()));
        print(List.copyOf(columns), rows.iterator(), out);
    }

    /** For a table too long to hold: its first row decides the columns. */
    public static void write(Stream<Row> rows, Appendable out) throws IOException {
        Iterator<Row> rest = rows.iterator();
        if (rest.hasNext()) {
            Row first = rest.next();
            List<String> columns = List.copyOf(first.cells().keySet());
            printRows(print(columns, List.of(first).iterator(), out), columns, rest);
        }
    }

    private static CSVPrinter print(List<String> columns, Iterator<Row> rows, Appendable out) throws IOException {
        CSVPrinter printer = new CSVPrinter(out, FORMAT);
        printer.printRecord(columns.stream().map(ResultsCsv::guard).toList());
        printRows(printer, columns, rows);
        return printer;
    }

    private static void printRows(CSVPrinter printer, List<String> columns, Iterator<Row> rows) throws IOException {
        while (rows.hasNext()) {
            Map<String, String> cells = rows.next().cells();
            printer.printRecord(columns.stream()
                    .map(column -> guard(cells.getOrDefault(column, "")))
                    .toList());
        }
    }

    private static String guard(String cell) {
        return FORMULA.matcher(cell).matches() && !NUMBER.matcher(cell).matches() ? "'" + cell : cell;
    }

    /** The text of a cell that this class wrote. */
    public static String unguard(String cell) {
        return cell.startsWith("'") && FORMULA.matcher(cell).matches() ? cell.substring(1) : cell;
    }
}
