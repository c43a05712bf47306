package io.fabrictwin.validation.measured;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import java.util.ArrayList;
import java.util.List;

/** The JSON lines of rccl-tests: for each size, an object out of place and then one in place. */
final class RcclJsonLog implements LogReader {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Sink sink;
    private final List<Measurement> rows = new ArrayList<>();
    private boolean awaitsInPlace;

    RcclJsonLog(Sink sink) {
        this.sink = sink;
    }

    @Override
    public boolean claims(String line) {
        return line.startsWith("{") && line.contains("\"busBw\"");
    }

    @Override
    public void accept(String line, Origin origin) {
        if (!line.startsWith("{")) {
            return;
        }
        try {
            JsonNode object = JSON.readTree(line);
            if (object.path("size").asLong(-1) >= 0 && object.path("time").asDouble() > 0) {
                accept(object, origin);
            } else {
                sink.warn(origin, "this line has no size or time, so it is left out");
            }
        } catch (JacksonException e) {
            sink.warn(origin, "this line is cut short or garbled, so it is left out");
        }
    }

    private void accept(JsonNode object, Origin origin) {
        long bytes = object.path("size").asLong();
        double time = object.path("time").asDouble();
        Status status = object.path("wrong").asDouble() > 0 ? Status.RACE : Status.OK;
        boolean inPlace = object.path("inPlace").asBoolean();
        int last = rows.size() - 1;
        if (inPlace && awaitsInPlace && rows.get(last).row().get(Columns.BYTES) == bytes) {
            Status worse = status.worse(rows.get(last).status());
            rows.set(last, rows.get(last).with(row -> row.with(CollectiveRows.IN_PLACE_TIME_US, time)
                    .with(Columns.STATUS, worse)));
        } else {
            String op = CollectiveRows.op(object.path("name").asText());
            int ranks =
                    object.path("ranks").asInt() * object.path("gpusPerRank").asInt(1);
            int nodes = object.path("nodes").asInt();
            sink.note("rccl-tests; the log gives " + op + ", " + ranks + " ranks on " + nodes
                    + (nodes == 1 ? " node" : " nodes"));
            Row row = Row.EMPTY
                    .with(Measurement.KIND, CollectiveRows.KIND)
                    .with(CollectiveRows.OP, op)
                    .with(ranks > 0 ? CollectiveRows.layout(ranks, nodes) : Row.EMPTY)
                    .with(Columns.STATUS, status)
                    .with(Columns.BYTES, bytes)
                    .with(Columns.TIME_US, time)
                    .with(Columns.BUS_GB_PER_S, object.path("busBw").asDouble())
                    .with(Measurement.MEASURED_BY, "rccl-tests")
                    .with(CollectiveRows.DATATYPE, object.path("type").asText());
            rows.add(new Measurement(row, origin));
        }
        awaitsInPlace = !inPlace;
    }

    @Override
    public void close() {
        CollectiveRows.warnOfWrongResults(rows, sink);
        sink.addAll(rows, "");
        rows.clear();
        awaitsInPlace = false;
    }
}
