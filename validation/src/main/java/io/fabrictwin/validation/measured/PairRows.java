package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.workload.stream.PingPong;
import io.fabrictwin.model.workload.stream.Streaming;
import java.util.Optional;
import java.util.stream.Collectors;

/** The cells that benchmarks between two hosts share. None of them prints its hosts, so two nodes are assumed. */
final class PairRows {
    /** The default of both fabtests and OSU. */
    static final int WINDOW = 64;

    private PairRows() {}

    static Row pingPong(String benchmark) {
        return Row.EMPTY
                .with(Measurement.KIND, PingPong.KIND)
                .with(Measurement.of(Cluster.NODES), "2")
                .with(Columns.RANKS, 2L)
                .with(Measurement.MEASURED_BY, benchmark);
    }

    static Row stream(String benchmark, Streaming.Window window, boolean bothWays) {
        return pingPong(benchmark)
                .with(Measurement.KIND, Streaming.KIND)
                .with(cell(Streaming.WINDOW, window))
                .with(cell(
                        Streaming.DIRECTION, bothWays ? Streaming.Direction.BOTH_WAYS : Streaming.Direction.ONE_WAY));
    }

    static <T> Row cell(Key<T> key, T value) {
        return Row.EMPTY.with(Measurement.of(key), key.type().toCell(value));
    }

    static Measurement timed(Row shared, long bytes, double micros, Origin origin) {
        return new Measurement(shared.with(Columns.BYTES, bytes).with(Columns.TIME_US, micros), origin);
    }

    /** Says what a table's log gave, for a note. */
    static String describe(Row shared) {
        String given = shared.cells().entrySet().stream()
                .filter(cell -> cell.getKey().startsWith("workload."))
                .map(cell -> cell.getKey() + "=" + cell.getValue())
                .collect(Collectors.joining(", "));
        boolean both = shared.find(Measurement.of(Streaming.DIRECTION))
                .equals(Optional.of(Types.word(Streaming.Direction.BOTH_WAYS)));
        return shared.get(Measurement.MEASURED_BY) + " between two nodes; the log gives " + given
                + (both ? "; its figures sum both directions, and are halved to one" : "");
    }
}
