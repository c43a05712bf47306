package io.fabrictwin.validation.compare;

import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.validation.measured.Measurement;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Writes validation.csv: a row for each measured point. */
public final class ValidationCsv {
    public static final String FILE = "validation.csv";

    private static final Column<Double> MEASURED = Column.number("measured_time_us");
    private static final Column<Double> SIMULATED = Column.number("simulated_time_us");
    private static final Column<Double> ERROR = Column.number("error_percent");
    private static final Column<Double> LOW = Column.number("simulated_time_us_low");
    private static final Column<Double> HIGH = Column.number("simulated_time_us_high");
    private static final Column<String> ROLE = Column.text("role");
    private static final Column<String> MEASURED_STATUS = Column.text("measured_status");
    private static final Column<String> SIMULATED_STATUS = Column.text("simulated_status");

    private ValidationCsv() {}

    public static void write(Comparison comparison, Appendable out) throws IOException {
        ResultsCsv.write(columns(comparison), rows(comparison), out);
    }

    public static List<String> columns(Comparison comparison) {
        Stream<String> keys = comparison.points().stream().flatMap(point -> point.keys().cells().keySet().stream());
        Stream<String> fixed = Stream.<Column<?>>of(
                        Columns.BYTES,
                        MEASURED,
                        SIMULATED,
                        ERROR,
                        LOW,
                        HIGH,
                        ROLE,
                        Columns.EXTRAPOLATED,
                        MEASURED_STATUS,
                        SIMULATED_STATUS,
                        Columns.BOTTLENECK,
                        Measurement.SOURCE)
                .map(Column::name);
        return Stream.concat(keys, fixed).distinct().toList();
    }

    public static List<Row> rows(Comparison comparison) {
        return comparison.points().stream().map(ValidationCsv::row).toList();
    }

    private static Row row(ComparedPoint point) {
        Row row = point.keys()
                .with(ROLE, point.role().toString())
                .with(Columns.EXTRAPOLATED, point.extrapolated())
                .with(MEASURED_STATUS, point.measuredStatus().toString())
                .with(SIMULATED_STATUS, point.simulatedStatus().toString())
                .with(Columns.BOTTLENECK, point.bottleneck())
                .with(Measurement.SOURCE, point.source());
        row = point.bytes() > 0 ? row.with(Columns.BYTES, point.bytes()) : row;
        row = point.measuredUs() != null ? row.with(MEASURED, point.measuredUs()) : row;
        row = point.simulatedUs() != null ? row.with(SIMULATED, point.simulatedUs()) : row;
        row = point.errorPercent().isPresent()
                ? row.with(ERROR, point.errorPercent().getAsDouble())
                : row;
        Interval interval = point.interval();
        return interval != null ? row.with(LOW, interval.low()).with(HIGH, interval.high()) : row;
    }
}
