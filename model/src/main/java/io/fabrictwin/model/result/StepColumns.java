package io.fabrictwin.model.result;

/** The columns that a step adds to results.csv, and those of calls.csv. Times are those of the rank that computes most. */
public final class StepColumns {
    public static final String CALLS_FILE = "calls.csv";

    public static final Column<Double> COMPUTE_US = Column.number("compute_us");

    /** While a call that the rank waits for is moving its bytes. */
    public static final Column<Double> EXPOSED_US = Column.number("exposed_us");

    /** While the rank waits for others to reach a call, as in a pipeline's bubble. */
    public static final Column<Double> BUBBLE_US = Column.number("bubble_us");

    public static final Column<Double> TOKENS_PER_S = Column.number("tokens_per_s");

    /** Only a step made from a model's config has this column. */
    public static final Column<String> RECOMPUTE = Column.text("recompute");

    public static final Column<String> GROUP = Column.text("group");
    public static final Column<String> OP = Column.text("op");
    public static final Column<Long> COUNT = Column.count("count");

    /** One call with the fabric to itself. */
    public static final Column<Double> ALONE_US = Column.number("alone_us");

    private StepColumns() {}
}
