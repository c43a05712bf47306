package io.fabrictwin.exec.output;

import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A run as the terminal shows it: nccl-tests' columns, then what explains them. Empty columns are left out. */
public final class ResultTable {
    private static final int MOST_ROWS = 200;
    private static final Set<String> ONLY_IN_CSV = Set.of(
            "engine",
            "wire_bytes",
            "model_bytes",
            "time_us_low",
            "time_us_high",
            "transport",
            "posted_by",
            "posted_from",
            "workload.memory",
            "policy.poster",
            "checked_elements",
            "rounded_elements",
            "hosts",
            "doorbell_mode",
            "caveat",
            "fails_at",
            "fitted_to",
            "repeats");

    private record Field(String title, String unit, boolean numeric, Function<Row, String> cell) {}

    private ResultTable() {}

    public static List<String> lines(Run run) {
        List<Row> all = run.rows();
        List<Row> rows = all.subList(0, Math.min(all.size(), MOST_ROWS));
        List<Field> fields = columns(run, rows).stream()
                .map(name -> field(name, run))
                .filter(field ->
                        rows.stream().anyMatch(row -> !field.cell().apply(row).isEmpty()))
                .toList();
        List<List<String>> table = new ArrayList<>();
        table.add(fields.stream().map(Field::title).toList());
        if (fields.stream().anyMatch(field -> !field.unit().isEmpty())) {
            table.add(fields.stream().map(Field::unit).toList());
        }
        rows.forEach(row ->
                table.add(fields.stream().map(field -> field.cell().apply(row)).toList()));
        List<String> lines =
                new ArrayList<>(align(table, column -> fields.get(column).numeric()));
        if (all.size() > rows.size()) {
            lines.add((all.size() - rows.size()) + " more rows are in results.csv");
        }
        return lines;
    }

    /** Pads cells into columns. */
    public static List<String> align(List<List<String>> table, IntPredicate toTheRight) {
        int[] widths = IntStream.range(0, table.get(0).size())
                .map(i -> table.stream()
                        .mapToInt(row -> row.get(i).length())
                        .max()
                        .orElse(0))
                .toArray();
        return table.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(i -> {
                            String padding = " ".repeat(widths[i] - row.get(i).length());
                            return toTheRight.test(i) ? padding + row.get(i) : row.get(i) + padding;
                        })
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .toList();
    }

    private static List<String> columns(Run run, List<Row> rows) {
        Set<String> names = new LinkedHashSet<>(run.keyColumns());
        names.remove("bytes");
        names.addAll(List.of(
                "job",
                "ranks",
                "bytes",
                "time_us",
                "time_us_min",
                "time_us_max",
                "interval",
                "gb_per_s",
                "bus_gb_per_s",
                "status",
                "bottleneck",
                "backend"));
        rows.forEach(row -> names.addAll(row.cells().keySet()));
        names.removeIf(name -> ONLY_IN_CSV.contains(name) && !run.keyColumns().contains(name));
        Set<String> ifVaried = new HashSet<>(Set.of("ranks", "doorbells"));
        if (rows.stream()
                .allMatch(row -> row.find(Columns.ARM).orElse("default").equals("default"))) {
            names.remove("arm");
        }
        if (rows.stream()
                .anyMatch(row -> row.find(Columns.BUS_GB_PER_S).isPresent()
                        || row.find(Columns.MODEL_BYTES).isPresent())) {
            names.remove("doorbells");
        }
        if (rows.stream()
                .noneMatch(row -> row.find(Columns.MODEL_BYTES).isPresent()
                        || row.find(Columns.STATUS).equals(Optional.of(Status.OUT_OF_MEMORY)))) {
            names.remove("peak_memory_bytes");
        }
        names.removeIf(name -> ifVaried.contains(name)
                && rows.stream().map(row -> row.cells().get(name)).distinct().count() == 1);
        return List.copyOf(names);
    }

    private static Field field(String name, Run run) {
        Column<String> text = Column.text(name);
        Optional<ValueType.Shape> swept = run.study().sweep().stream()
                .filter(axis -> axis.key().equals(name))
                .map(StudySummary.Axis::shape)
                .findFirst();
        if (name.equals("interval")) {
            return new Field(
                    "95% interval",
                    "(us)", true, row -> row.find(Columns.TIME_US_LOW)
                            .flatMap(low ->
                                    row.find(Columns.TIME_US_HIGH).map(high -> micros(low) + " to " + micros(high)))
                            .orElse(""));
        }
        if (name.equals(Columns.TIME_US_MIN.name()) || name.equals(Columns.TIME_US_MAX.name())) {
            return numeric(
                    name.equals(Columns.TIME_US_MIN.name()) ? "best seed" : "worst seed",
                    "(us)",
                    text,
                    ResultTable::micros);
        }
        if (swept.isPresent()) {
            String title = name.substring(name.lastIndexOf('.') + 1);
            return switch (swept.get()) {
                case SIZE -> numeric(title, "", text, bytes -> Size.format(bytes.longValue()));
                case RATE -> numeric(title, "", text, Rate::format);
                case TIME -> numeric(title, "", text, value -> Time.format(value * Time.US));
                default ->
                    new Field(title, "", swept.get() == ValueType.Shape.INTEGER, row -> row.find(text)
                            .orElse(""));
            };
        }
        if (name.endsWith("bytes")) {
            return numeric(
                    name.equals("bytes") ? "size" : name.replace("_bytes", ""),
                    "",
                    text,
                    bytes -> Size.format(bytes.longValue()));
        }
        if (name.endsWith("_us")) {
            return numeric(name.substring(0, name.length() - "_us".length()), "(us)", text, ResultTable::micros);
        }
        if (name.endsWith("gb_per_s")) {
            return numeric(
                    name.equals("gb_per_s") ? "algbw" : name.replace("_gb_per_s", "bw"),
                    "(GB/s)",
                    text,
                    rate -> Numbers.fixed(rate, 2));
        }
        if (name.endsWith("_percent")) {
            return numeric(name.replace("_percent", ""), "(%)", text, share -> Numbers.fixed(share, 1));
        }
        boolean counts = run.rows().stream()
                .limit(MOST_ROWS)
                .allMatch(row -> row.find(text).orElse("0").matches("-?[\\d.]+"));
        return new Field(name, "", counts, row -> row.find(text).orElse(""));
    }

    private static Field numeric(String title, String unit, Column<String> column, Function<Double, String> format) {
        return new Field(title, unit, true, row -> row.find(column)
                .map(cell -> cell.matches("-?\\d+(\\.\\d+)?") ? format.apply(Double.valueOf(cell)) : cell)
                .orElse(""));
    }

    private static String micros(double value) {
        return Numbers.fixed(value, value < 100 ? 2 : value < 100_000 ? 1 : 0);
    }
}
