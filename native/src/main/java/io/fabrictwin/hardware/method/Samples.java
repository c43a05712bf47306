package io.fabrictwin.hardware.method;

import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Row;
import java.util.stream.DoubleStream;

/** The rows of samples.csv: one for each timed round. */
public final class Samples {
    /** The job's place among the study's workloads, from 0. */
    public static final Column<Long> JOB_INDEX = Column.count("job_index");

    public static final Column<Long> REPEAT = Column.count("repeat");
    public static final Column<Long> ROUND = Column.count("round");
    /** The whole round. A row's time_us is the median of these, divided by the operations in a round. */
    public static final Column<Double> ROUND_US = Column.number("round_us");

    private Samples() {}

    /** Of at least one value. */
    public static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public static Row row(int job, long round, double micros) {
        return Row.EMPTY.with(JOB_INDEX, (long) job).with(ROUND, round).with(ROUND_US, micros);
    }
}
