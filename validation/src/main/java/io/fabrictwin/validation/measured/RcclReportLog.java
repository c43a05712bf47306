package io.fabrictwin.validation.measured;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.model.config.DelimitedText;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report file of rccl-tests, as JSON lines or CSV: for each size, a record out of place and then one in place. */
final class RcclReportLog implements LogReader {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final Pattern ARRAY = Pattern.compile("\\s*\\[\\s*\\{");
    private static final Pattern CSV_HEADER = Pattern.compile("\"?numCycle\"?[,;]\\s*\"?collective\\b.*");
    private static final Pattern CSV_ROW = Pattern.compile("\\d+[,;].*");
    private static final List<String> CSV_END =
            List.of("size", "type", "redop", "inPlace", "time", "algBw", "busBw", "wrong");

    /** What stands between a row's op and its size, with MPI and without. The header omits the nodes that the rows have. */
    private static final List<List<String>> CSV_LAYOUTS = List.of(
            List.of("nodes", "ranks", "ranksPerNode", "gpusPerRank"),
            List.of("ranks", "ranksPerNode", "gpusPerRank"),
            List.of("gpus"));

    private final Sink sink;
    private final List<Measurement> rows = new ArrayList<>();
    private boolean awaitsInPlace;

    RcclReportLog(Sink sink) {
        this.sink = sink;
    }

    /** The records as one JSON array, as {@code jq -s} leaves them. Returns false if the text is none. */
    static boolean readArray(String text, Sink sink) {
        JsonNode records = ARRAY.matcher(text).lookingAt() ? fromJson(text) : JSON.missingNode();
        if (!records.path(0).has("busBw")) {
            return false;
        }
        RcclReportLog log = new RcclReportLog(sink);
        records.forEach(record -> log.accept(record.toString(), sink.at(0)));
        log.close();
        return true;
    }

    @Override
    public boolean claims(String line) {
        return (line.startsWith("{") && line.contains("\"busBw\""))
                || CSV_HEADER.matcher(line).matches();
    }

    @Override
    public void accept(String line, Origin origin) {
        if (!line.startsWith("{") && !CSV_ROW.matcher(line).matches()) {
            return;
        }
        JsonNode record = line.startsWith("{") ? fromJson(line) : fromCsv(line);
        double time = record.path("time").asDouble();
        if (record.path("size").asLong(-1) >= 0 && time > 0 && Double.isFinite(time)) {
            accept(record, origin);
        } else {
            sink.warn(origin, "this line is cut short or garbled, so it is left out");
        }
    }

    private static JsonNode fromJson(String line) {
        try {
            return JSON.readTree(line);
        } catch (JacksonException e) {
            return JSON.missingNode();
        }
    }

    private static JsonNode fromCsv(String line) {
        List<String> cells = DelimitedText.cellsOf(line, line.contains(";") ? ';' : ',');
        ObjectNode record = JSON.createObjectNode();
        for (List<String> layout : CSV_LAYOUTS) {
            List<String> names = Stream.of(List.of("numCycle", "name"), layout, CSV_END)
                    .flatMap(List::stream)
                    .toList();
            // A row that was cut short can have the length of another layout, but not its type in that place.
            if (names.size() == cells.size() && cells.get(names.indexOf("type")).matches("[a-z].*")) {
                IntStream.range(0, names.size())
                        .forEach(i -> record.put(names.get(i), cells.get(i).replace(',', '.')));
            }
        }
        return record;
    }

    private void accept(JsonNode object, Origin origin) {
        long bytes = object.path("size").asLong();
        double time = object.path("time").asDouble();
        Status status = object.path("wrong").asDouble() > 0 ? Status.RACE : Status.OK;
        boolean inPlace = object.path("inPlace").asInt() != 0;
        String bandwidth = object.path("algBw").asText();
        if (Printed.isNumber(bandwidth)) {
            sink.checkAgreement(origin, bytes, new Printed(time, 0), Printed.of(bandwidth));
        }
        int last = rows.size() - 1;
        if (inPlace && awaitsInPlace && rows.get(last).row().get(Columns.BYTES) == bytes) {
            Status worse = status.worse(rows.get(last).status());
            rows.set(last, rows.get(last).with(row -> row.with(CollectiveRows.IN_PLACE_TIME_US, time)
                    .with(Columns.STATUS, worse)));
        } else {
            String op = CollectiveRows.op(object.path("name").asText());
            int processes = object.path("ranks").asInt(object.has("gpus") ? 1 : 0);
            int ranks = processes
                    * object.path("gpusPerRank").asInt(object.path("gpus").asInt(1));
            int nodes = object.path("nodes")
                    .asInt(processes / Math.max(1, object.path("ranksPerNode").asInt(1)));
            sink.note("rccl-tests; the log gives " + op + ", " + ranks + " ranks on " + nodes
                    + (nodes == 1 ? " node" : " nodes"));
            Row row = Row.EMPTY
                    .with(Measurement.KIND, CollectiveRows.KIND)
                    .with(CollectiveRows.OP, op)
                    .with(ranks > 0 ? CollectiveRows.layout(ranks, nodes) : Row.EMPTY)
                    .with(CollectiveRows.launch(ranks / Math.max(1, processes)))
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
