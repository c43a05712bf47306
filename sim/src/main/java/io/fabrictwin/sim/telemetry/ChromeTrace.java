package io.fabrictwin.sim.telemetry;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.units.Numbers;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Streams one or more points as Chrome trace JSON, for Perfetto: a process a rank, and a thread a lane or queue pair. */
public final class ChromeTrace implements Closeable {
    /** Perfetto stalls on much more. */
    public static final int MOST_SPANS = 1_000_000;

    private final JsonGenerator json;
    private final int spansPerPoint;
    private int processCount;

    /** The points share {@link #MOST_SPANS} evenly. Closing the trace closes the writer. */
    public ChromeTrace(Writer writer, int points) throws IOException {
        spansPerPoint = MOST_SPANS / Math.max(1, points);
        json = new JsonFactory().createGenerator(writer).enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN);
        json.writeStartObject();
        json.writeStringField("displayTimeUnit", "ns");
        json.writeArrayFieldStart("traceEvents");
    }

    /** Starts the next point. Points are traced one after another. */
    public Point point(String label, int ranks) {
        processCount += ranks;
        return new Point(label, ranks);
    }

    @Override
    public void close() throws IOException {
        json.writeEndArray();
        json.writeEndObject();
        json.close();
    }

    /** One point's part of the trace. */
    public final class Point implements Tracer {
        private final String label;
        private final int ranks;
        private final Map<Integer, Integer> processes = new HashMap<>();
        private final Map<Track, Integer> threads = new HashMap<>();
        private int spans;

        private record Track(int rank, String name, int peer) {}

        private Point(String label, int ranks) {
            this.label = label;
            this.ranks = ranks;
        }

        public Optional<String> note() {
            return spans < spansPerPoint
                    ? Optional.empty()
                    : Optional.of("The trace holds only the first " + Numbers.grouped(spansPerPoint)
                            + " spans of a point; trace fewer points, ranks or rounds to see the rest.");
        }

        @Override
        public boolean wants(int rank, long now) {
            return spans < spansPerPoint;
        }

        @Override
        public void span(int rank, String track, int peer, String activity, long start, long end, long bytes) {
            spans++;
            try {
                int process = process(rank);
                begin("X", activity, process, thread(new Track(rank, track, peer), process));
                json.writeNumberField("ts", BigDecimal.valueOf(start, 6).stripTrailingZeros());
                json.writeNumberField("dur", BigDecimal.valueOf(end - start, 6).stripTrailingZeros());
                if (bytes > 0) {
                    json.writeObjectFieldStart("args");
                    json.writeNumberField("bytes", bytes);
                    json.writeEndObject();
                }
                json.writeEndObject();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private int process(int rank) throws IOException {
            Integer process = processes.get(rank);
            if (process == null) {
                process = processCount - ranks + 1 + rank;
                processes.put(rank, process);
                name("process_name", process, 0, (label.isEmpty() ? "" : label + ": ") + "rank " + rank);
            }
            return process;
        }

        private int thread(Track track, int process) throws IOException {
            Integer thread = threads.get(track);
            if (thread == null) {
                thread = threads.size() + 1;
                threads.put(track, thread);
                name(
                        "thread_name",
                        process,
                        thread,
                        track.name()
                                + (track.peer() == Op.NONE
                                        ? ""
                                        : " with rank " + (track.rank() + track.peer()) % ranks));
            }
            return thread;
        }
    }

    private void name(String kind, int process, int thread, String name) throws IOException {
        begin("M", kind, process, thread);
        json.writeObjectFieldStart("args");
        json.writeStringField("name", name);
        json.writeEndObject();
        json.writeEndObject();
    }

    private void begin(String phase, String name, int process, int thread) throws IOException {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeStringField("name", name);
        json.writeNumberField("pid", process);
        json.writeNumberField("tid", thread);
    }
}
