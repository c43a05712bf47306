package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;

/** One measured row. A column with a study key's name says how the point was run. */
public record Measurement(Row row, Origin origin) {
    /** The benchmark, or the engine of ours, that the figure came from. */
    public static final Column<String> MEASURED_BY = Column.text("measured_by");

    /** The file that the figure was first read from. */
    public static final Column<String> SOURCE = Column.text("source");

    /** A reason to distrust the figure. */
    public static final Column<String> CAVEAT = Column.text("caveat");

    public static final String DEFAULT_ARM = "default";

    public static final Column<String> KIND = Column.text("workload.kind");

    /** How far repeats of the measurement differed. */
    static final Column<Double> SPREAD_PERCENT = Column.number("spread_percent");

    private static final Set<String> OUR_ENGINES = Set.of("sim", "check", "native");

    /** The column of a study key. */
    static Column<String> of(Key<?> key) {
        return Column.text(key.name());
    }

    /** Whether a column has a study key's name, or stands for one as {@code bytes} does. */
    static boolean isKey(String column) {
        return column.contains(".") || column.equals(Noise.SEED.name()) || column.equals(Columns.BYTES.name());
    }

    /** The study key that a column stands for. */
    public static String keyOf(String column) {
        return column.equals(Columns.BYTES.name()) ? WorkloadKeys.BYTES.name() : column;
    }

    /** The cells that say how the point was run, by column. */
    public Map<String, String> keyCells() {
        Map<String, String> cells = new LinkedHashMap<>(row.cells());
        cells.keySet().removeIf(column -> !isKey(column));
        return cells;
    }

    /** The file that the figure was first read from. */
    public String source() {
        return row.find(SOURCE).orElse(origin.source());
    }

    public String fileName() {
        return source().substring(source().lastIndexOf('/') + 1);
    }

    /** 0 where none is stated. */
    public double spreadPercent() {
        return row.find(SPREAD_PERCENT).orElse(0.0);
    }

    /** Whether a benchmark printed it, and so it knows nothing of studies. */
    public boolean isFromBenchmark() {
        return row.find(MEASURED_BY).filter(by -> !OUR_ENGINES.contains(by)).isPresent();
    }

    public String arm() {
        return row.find(Columns.ARM).orElse(DEFAULT_ARM);
    }

    public Status status() {
        return row.find(Columns.STATUS).orElse(Status.OK);
    }

    /** Whether one of our own models made the figure, so that it measures nothing. */
    public boolean isSimulated() {
        return row.find(MEASURED_BY)
                .filter(by -> by.equals("sim") || by.equals("check"))
                .isPresent();
    }

    /** Recognises the figure in any file and format, without giving it away. */
    public String fingerprint() {
        CRC32 sum = new CRC32();
        String time = row.find(Columns.TIME_US)
                .or(() -> row.find(Columns.GB_PER_S))
                .map(String::valueOf)
                .orElse("");
        // A benchmark's time is a mean, but one median of a GPU's coarse clock can equal another.
        String job = isFromBenchmark()
                ? ""
                : row.find(Columns.RANKS).map(ranks -> " " + ranks).orElse("");
        String figure = arm() + " " + row.find(Columns.BYTES).orElse(0L) + " " + time + job;
        sum.update(figure.toLowerCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }

    Measurement with(UnaryOperator<Row> change) {
        return new Measurement(change.apply(row), origin);
    }
}
