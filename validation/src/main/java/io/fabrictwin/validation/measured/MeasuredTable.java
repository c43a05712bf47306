package io.fabrictwin.validation.measured;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.DelimitedText;
import io.fabrictwin.model.config.DelimitedText.TableLine;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A measured table: our own results.csv, or one that a person typed or a spreadsheet saved. */
final class MeasuredTable {
    private static final Set<String> BLANKS = Set.of("", "-", "n/a", "na", "nan", "null", "#n/a");
    private static final Pattern SUMMARY = Pattern.compile("(?i)(total|sum|average|avg|mean|median):?");
    private static final Pattern COUNTS = Pattern.compile("\\w+_bytes|(logged_)?channels|doorbells|parameters|repeats");
    private static final Pattern FIGURES = Pattern.compile("\\w+_(us(_low|_high|_min|_max)?|per_s|percent)");
    private static final Key<Status> STATUS = Key.of(Columns.STATUS.name(), Types.choice(Status.class), "");
    private static final Key<Integer> RANKS = Key.of(Columns.RANKS.name(), Types.integer(1, Limits.RANKS), "");

    private final Sink sink;
    private final List<String> header;
    private final List<String> columns;
    private final Notation notation;
    /** What a bare number means in each column of times or bandwidths. */
    private final Map<String, String> units = new HashMap<>();

    private MeasuredTable(List<TableLine> lines, Sink sink) {
        this.sink = sink;
        header = lines.get(0).cells();
        columns = TableColumns.names(header, sink.at(lines.get(0).number()));
        for (int i = 0; i < columns.size(); i++) {
            String column = columns.get(i);
            if (column.equals(Columns.TIME_US.name())) {
                units.put(column, TableColumns.timeUnit(header.get(i)));
            } else if (column.equals(Columns.GB_PER_S.name()) || column.equals(Columns.BUS_GB_PER_S.name())) {
                units.put(
                        column,
                        TableColumns.rateUnit(
                                header.get(i), sink.at(lines.get(0).number())));
            }
        }
        notation = Notation.of(lines.stream().flatMap(line -> line.cells().stream()));
    }

    /** Returns false if the text has no header of a measured table. */
    static boolean read(String text, Sink sink) {
        List<TableLine> lines = DelimitedText.lines(text, TableColumns::isHeader, sink::at).stream()
                .map(line -> new TableLine(
                        line.cells().stream().map(ResultsCsv::unguard).toList(), line.number()))
                .toList();
        if (!lines.isEmpty()) {
            lines.stream().skip(1).forEach(new MeasuredTable(lines, sink)::accept);
        }
        return !lines.isEmpty();
    }

    private void accept(TableLine line) {
        List<String> cells = line.cells();
        Origin origin = sink.at(line.number());
        boolean ruler = cells.stream().allMatch(cell -> cell.matches("[-:=`]*"));
        if (ruler || cells.get(0).startsWith("#") || cells.equals(header)) {
            return;
        }
        if (cells.stream().skip(columns.size()).anyMatch(cell -> !cell.isEmpty())) {
            throw origin.error("this row has " + cells.size() + " cells, but the header has " + columns.size()
                    + "; write numbers with a decimal point, and quote text that holds the separator");
        }
        if (isUnits(cells)) {
            return;
        }
        if (SUMMARY.matcher(cells.get(0)).matches()) {
            sink.warn(origin, "this row sums up the others, so it is left out; if it is a measurement, rename it");
            return;
        }
        Map<String, String> filled = new LinkedHashMap<>();
        for (int i = 0; i < Math.min(cells.size(), columns.size()); i++) {
            if (!columns.get(i).isEmpty() && !BLANKS.contains(cells.get(i).toLowerCase(Locale.ROOT))) {
                filled.put(columns.get(i), cells.get(i));
            }
        }
        boolean timed = filled.containsKey(Columns.TIME_US.name()) || filled.containsKey(Columns.GB_PER_S.name());
        if (!timed && !filled.containsKey(Columns.STATUS.name())) {
            sink.warn(origin, "this row has no time_us or gb_per_s, so it is left out");
            return;
        }
        Row typed = Row.ofCells(filled);
        filled.replaceAll((column, cell) -> clean(column, cell, origin));
        checkAgreement(typed, Row.ofCells(filled), origin);
        String caveat = filled.get(Measurement.CAVEAT.name());
        if (caveat != null) {
            sink.warn(sink.at(0), caveat);
        }
        sink.add(new Measurement(withProvenance(Row.ofCells(filled)), origin));
    }

    /** Our engines' rows are left alone, since a workload may count its bandwidth over other bytes. */
    private void checkAgreement(Row typed, Row row, Origin origin) {
        if (Stream.of(Columns.BYTES, Columns.TIME_US, Columns.GB_PER_S)
                        .allMatch(column -> row.find(column).isPresent())
                && row.find(Columns.ENGINE).isEmpty()) {
            sink.checkAgreement(
                    origin,
                    row.get(Columns.BYTES),
                    printed(Columns.TIME_US, typed, row),
                    printed(Columns.GB_PER_S, typed, row));
        }
    }

    /** A figure in its column's unit, as exact as it was typed. */
    private Printed printed(Column<Double> column, Row typed, Row row) {
        Printed digits = Printed.of(notation.plain(typed.cells().getOrDefault(column.name(), ""), false)
                .replaceFirst("[^\\d.]*$", ""));
        return digits.times(row.get(column) / digits.value());
    }

    /** Whether a row only repeats the units of the header's figures. Any other unit is refused as a cell. */
    private boolean isUnits(List<String> cells) {
        int time = columns.indexOf(Columns.TIME_US.name());
        int figure = time >= 0 ? time : columns.indexOf(Columns.GB_PER_S.name());
        if (figure < 0 || figure >= cells.size()) {
            return false;
        }
        String unit = cells.get(figure).replaceAll("[()\\[\\]]", "").replaceAll("[µμ]", "u");
        return unit.equals(units.get(columns.get(figure)));
    }

    /** An import renames the engine, so what the engine implies moves to cells of its own. */
    private static Row withProvenance(Row row) {
        String engine = row.find(Columns.ENGINE).orElse(Measurements.ENGINE).toLowerCase(Locale.ROOT);
        if (engine.equals(Measurements.ENGINE)) {
            return row;
        }
        // A run on GPUs launches kernels, and has no executor that posts.
        boolean executor = engine.equals("native") && !row.cells().containsKey("gpus");
        Row posted = executor ? PairRows.cell(Transports.POSTER, Transports.Poster.EXECUTOR) : Row.EMPTY;
        return row.with(Measurement.MEASURED_BY, engine).with(posted).with(librarysOwn(row.cells()));
    }

    /** A run on the real library records its release and its choice, which count as a log's would. */
    private static Row librarysOwn(Map<String, String> cells) {
        String version = cells.get("library_version");
        if (version == null) {
            return Row.EMPTY;
        }
        Row release = CollectiveRows.ifModelled(LoggedVersion.KEY, version.replaceFirst("\\.\\d+$", ""));
        String channels = cells.getOrDefault("channels", "");
        return release.with(LoggedChoice.cells(
                cells.getOrDefault("algorithm", ""),
                cells.getOrDefault("protocol", ""),
                Printed.isCount(channels) ? Long.parseLong(channels) : 0));
    }

    private String clean(String column, String cell, Origin origin) {
        try {
            return switch (column) {
                case "time_us" -> positive(micros(notation.plain(cell, false)), cell);
                case "gb_per_s" -> positive(gigabytesPerSecond(column, notation.plain(cell, false)), cell);
                case "bus_gb_per_s" -> Numbers.plain(gigabytesPerSecond(column, notation.plain(cell, false)), 10);
                case "spread_percent" ->
                    Numbers.plain(number(notation.plain(cell.replaceAll("[±%\\s]", ""), false)), 10);
                case "bytes" -> String.valueOf(bytes(notation.plain(cell, true)));
                case "ranks" -> RANKS.cell(new Node.Scalar(notation.plain(cell, true), origin));
                case "status" -> STATUS.cell(new Node.Scalar(cell, origin));
                default -> other(column, cell);
            };
        } catch (IllegalArgumentException e) {
            throw origin.error(column + ": " + e.getMessage());
        }
    }

    /** The twin reads further figures of its own results, so they lose a spreadsheet's notation too. */
    private String other(String column, String cell) {
        if (COUNTS.matcher(column).matches()) {
            return notation.plain(cell, true).replaceFirst("^(\\d+)\\.0+$", "$1");
        }
        return Measurement.isKey(column) || FIGURES.matcher(column).matches() ? notation.plain(cell, false) : cell;
    }

    private double micros(String text) {
        if (hasUnit(text)) {
            return Time.toMicros((double) Time.parse(text));
        }
        return number(text) * Time.toMicros((double) Time.parse("1" + units.get(Columns.TIME_US.name())));
    }

    private double gigabytesPerSecond(String column, String text) {
        return hasUnit(text) ? Rate.parse(text) / 1e9 : number(text) * (Rate.parse("1" + units.get(column)) / 1e9);
    }

    private static boolean hasUnit(String text) {
        return text.matches(".*\\d.*\\p{L}");
    }

    private static double number(String text) {
        if (!text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,2})?")) {
            throw new IllegalArgumentException("'" + text + "' is not a number; correct it, or leave the cell empty");
        }
        return Double.parseDouble(text);
    }

    private static String positive(double figure, String cell) {
        if (!(figure > 0 && Double.isFinite(figure))) {
            throw new IllegalArgumentException("'" + cell + "' must be above 0; correct it, or leave the cell empty");
        }
        return Numbers.plain(figure, 10);
    }

    private static long bytes(String text) {
        if (text.matches("\\d\\.\\d+[eE]\\+?\\d{1,2}") && new BigDecimal(text).scale() < 0) {
            throw new IllegalArgumentException("'" + text
                    + "' has lost digits, as in a narrow spreadsheet column; write it in full, or as in 64MiB");
        }
        return Size.parse(text);
    }
}
