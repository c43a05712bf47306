package io.fabrictwin.hardware.method;

import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Row;

/** The rows of samples.csv: one for each timed round. */
public final class Samples {
    /** The job's place among the study's workloads, from 0. */
    public static final Column<Long> JOB_INDEX = Column.count("job_index");

    public static final Column<Long> REPEAT = Column.count("repeat");
    public static final Column<Long> ROUND = Column.count("round");
    /** The whole round. A row's time_us is the median of these, divided by the operations in a round. */
    public static final Column<Double> ROUND_US = Column.number("round_us");

    private Samples() {}

    public static Row row(int job, long round, double micros) {
        return Row.EMPTY.with(JOB_INDEX, (long) job).with(ROUND, round).with(ROUND_US, micros);
    }
}
