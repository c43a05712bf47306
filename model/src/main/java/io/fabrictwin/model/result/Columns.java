package io.fabrictwin.model.result;

import io.fabrictwin.model.Api;
import java.util.List;
import java.util.Locale;

/** The columns of results.csv that scripts rely on. */
@Api({
    "ARM",
    "ENGINE",
    "STATUS",
    "RANKS",
    "BYTES",
    "TIME_US",
    "GB_PER_S",
    "BUS_GB_PER_S",
    "BACKEND",
    "BOTTLENECK",
    "DOORBELLS",
    "WIRE_BYTES",
    "PEAK_MEMORY_BYTES",
    "MODEL_BYTES",
    "DELIVERED_BYTES"
})
public final class Columns {
    public static final Column<String> ARM = Column.text("arm");
    /** Tells apart workloads that run at once. */
    public static final Column<String> JOB = Column.text("job");

    public static final Column<String> ENGINE = Column.text("engine");
    public static final Column<Status> STATUS = new Column<>(
            "status", cell -> Status.valueOf(cell.toUpperCase(Locale.ROOT).replace('-', '_')), Status::toString);
    public static final Column<Long> RANKS = Column.count("ranks");
    public static final Column<Long> BYTES = Column.count("bytes");
    public static final Column<Double> TIME_US = Column.number("time_us");
    public static final Column<Double> GB_PER_S = Column.number("gb_per_s");
    public static final Column<Double> BUS_GB_PER_S = Column.number("bus_gb_per_s");
    public static final Column<String> BACKEND = Column.text("backend");
    public static final Column<String> BOTTLENECK = Column.text("bottleneck");
    public static final Column<Long> DOORBELLS = Column.count("doorbells");
    public static final Column<Long> WIRE_BYTES = Column.count("wire_bytes");
    public static final Column<Long> PEAK_MEMORY_BYTES = Column.count("peak_memory_bytes");
    public static final Column<Long> MODEL_BYTES = Column.count("model_bytes");
    public static final Column<Long> DELIVERED_BYTES = Column.count("delivered_bytes");

    /** The least time that the hardware allows a weight sync, beside which {@link #TIME_US} is the expected one. */
    public static final Column<Double> BOUND_US = Column.number("bound_us");

    public static final Column<Long> PARAMETERS = Column.count("parameters");

    /** The 95% interval of a prediction from a calibrated profile. */
    public static final Column<Double> TIME_US_LOW = Column.number("time_us_low");

    public static final Column<Double> TIME_US_HIGH = Column.number("time_us_high");
    /** In what way a prediction lies outside what was measured; empty when it does not. */
    public static final Column<String> EXTRAPOLATED = Column.text("extrapolated");

    /** With {@code replications}, the times of the best and the worst seed. */
    public static final Column<Double> TIME_US_MIN = Column.number("time_us_min");

    public static final Column<Double> TIME_US_MAX = Column.number("time_us_max");

    /** {@link #EXACT}, or the simulator's short cuts that may have moved the row. */
    public static final Column<String> FIDELITY = Column.text("fidelity");

    public static final String EXACT = "exact";

    /** The measured files of this arm that the profile was fitted to; empty for a prediction. */
    public static final Column<String> FITTED_TO = Column.text("fitted_to");

    /** Always present, in this order, after the arm and the swept keys. */
    public static final List<Column<?>> FIXED = List.of(
            ENGINE,
            STATUS,
            RANKS,
            BYTES,
            TIME_US,
            GB_PER_S,
            BUS_GB_PER_S,
            BACKEND,
            BOTTLENECK,
            DOORBELLS,
            WIRE_BYTES,
            PEAK_MEMORY_BYTES,
            MODEL_BYTES,
            DELIVERED_BYTES);

    private Columns() {}

    /** The column that holds a swept key. */
    public static Column<String> swept(String key) {
        return Column.text(key.equals("workload.bytes") ? BYTES.name() : key);
    }
}
