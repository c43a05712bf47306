package io.fabrictwin.model.result;

import java.util.List;

/**
 * What the hardware did in one round.
 *
 * @param counters the rows of telemetry.csv, in this record's columns
 * @param timeline a bounded excerpt, for the report
 * @param memory the worst GPU's use over time, as steps
 * @param traffic payload between ranks; empty when there are too many pairs to draw
 */
public record Telemetry(List<Row> counters, List<Span> timeline, List<MemoryStep> memory, List<Traffic> traffic) {
    public static final Telemetry NONE = new Telemetry(List.of(), List.of(), List.of(), List.of());

    /** A resource's kind, or a view of the posts: "channel" (by id, as RCCL buckets them) or "context". */
    public static final Column<String> KIND = Column.text("kind");

    public static final Column<String> RESOURCE = Column.text("resource");
    public static final Column<Long> PAYLOAD_BYTES = Column.count("payload_bytes");
    public static final Column<Long> WQES = Column.count("wqes");
    /** From 0 to 1, over the whole round. */
    public static final Column<Double> UTILISATION = Column.number("utilisation");

    public static final Column<Long> CHANNEL_ID = Column.count("channel_id");
    public static final Column<Long> NUM_CHANNELS = Column.count("num_channels");

    /** The longest wait in the queue before a link. */
    public static final Column<Double> QUEUE_US = Column.number("queue_us");
    /** About how long that queue paused its senders. */
    public static final Column<Double> PAUSED_US = Column.number("paused_us");

    public static final Column<Long> RETRANSMITTED_BYTES = Column.count("retransmitted_bytes");
    /** The two ends of the time that a message of a {@code pfc-victim} may take. */
    public static final Column<Double> FAIR_US = Column.number("fair_us");

    public static final Column<Double> WORST_US = Column.number("worst_us");

    static final List<Column<?>> COLUMNS =
            List.of(KIND, RESOURCE, PAYLOAD_BYTES, WQES, Columns.DOORBELLS, UTILISATION, CHANNEL_ID, NUM_CHANNELS);

    Telemetry withCounters(List<Row> counters) {
        return new Telemetry(counters, timeline, memory, traffic);
    }

    public record Span(String track, String activity, double startUs, double endUs) {}

    public record MemoryStep(int rank, double timeUs, long bytes) {}

    public record Traffic(int from, int to, long bytes) {}
}
