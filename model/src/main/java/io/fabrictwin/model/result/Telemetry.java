package io.fabrictwin.model.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;

/**
 * What the hardware did in one round.
 *
 * @param counters the rows of telemetry.csv, in this record's columns
 * @param timeline what a few ranks did, for the report
 * @param memory the worst GPU's use over time, as steps
 * @param traffic payload between ranks; empty when there are too many pairs to draw
 * @param criticalPath empty in the first release's files
 * @param calls the rows of calls.csv, for a step
 */
public record Telemetry(
        List<Row> counters,
        List<Span> timeline,
        List<MemoryStep> memory,
        List<Traffic> traffic,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<PathShare> criticalPath,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Row> calls) {
    public static final Telemetry NONE = new Telemetry(List.of(), List.of(), List.of(), List.of());

    public Telemetry(List<Row> counters, List<Span> timeline, List<MemoryStep> memory, List<Traffic> traffic) {
        this(counters, timeline, memory, traffic, List.of(), List.of());
    }

    public Telemetry withCalls(List<Row> rows) {
        return new Telemetry(counters, timeline, memory, traffic, criticalPath, rows);
    }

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
        return new Telemetry(counters, timeline, memory, traffic, criticalPath, calls);
    }

    Telemetry withoutTraffic() {
        return new Telemetry(counters, timeline, memory, List.of(), criticalPath, calls);
    }

    Telemetry withoutTimeline() {
        return new Telemetry(counters, List.of(), memory, traffic, criticalPath, calls);
    }

    /**
     * @param idleShare above 0 where the span sums up many short ops, with gaps between them
     * @param unseen how many more tracks its rank has than the timeline holds
     */
    public record Span(
            String track,
            String activity,
            double startUs,
            double endUs,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) double idleShare,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int unseen) {
        /** Whether an activity is only waiting for another. */
        public static boolean isIdle(String activity) {
            return activity.startsWith("wait") || activity.startsWith("join");
        }
    }

    /** The part of a job's critical path, from 0 to 1, that went to one cause. {@code job} is its place among the rows. */
    public record PathShare(int job, String cause, double share) {}

    public record MemoryStep(int rank, double timeUs, long bytes) {}

    public record Traffic(int from, int to, long bytes) {}
}
