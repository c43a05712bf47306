package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.workload.stream.Pair;
import io.fabrictwin.model.workload.stream.Streaming;
import java.util.List;
import java.util.regex.Pattern;

/** The tables of libfabric's fabtests and fi_pingpong. */
final class FabtestsLog implements LogReader {
    private static final Pattern HEADER =
            Pattern.compile("(?:name\\s+)?bytes\\s+(?:iters|#sent)\\s(?:.*\\s)?MB/sec\\s+usec/xfer(?:\\s.*)?");
    private static final Pattern SCALED = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,3})?)([kmg]?)");
    private static final double DECIMAL = 1000;
    private static final double BINARY = 1024;

    private final Sink sink;
    private List<String> header = List.of();

    FabtestsLog(Sink sink) {
        this.sink = sink;
    }

    @Override
    public boolean claims(String line) {
        return HEADER.matcher(line).matches();
    }

    @Override
    public void accept(String line, Origin origin) {
        List<String> fields = Printed.fields(line);
        if (claims(line)) {
            header = fields;
            return;
        }
        int first = header.indexOf("bytes");
        if (fields.size() <= first || !SCALED.matcher(fields.get(first)).matches()) {
            return;
        }
        if (fields.size() < header.size() || !isRow(fields)) {
            sink.warn(origin, "this row is cut short or garbled, so it is left out");
            return;
        }
        long bytes = Math.round(scaled(fields.get(first), BINARY));
        // Latency and bandwidth tests can print one header, but a ping-pong's total counts both ways.
        double iterations = scaled(fields.get(first + 1), DECIMAL);
        boolean pingPong =
                header.contains("#sent") || scaled(field(fields, "total"), BINARY) > 1.5 * bytes * iterations;
        Row shared = (pingPong
                        ? PairRows.pingPong("fabtests")
                        : PairRows.stream("fabtests", Streaming.Window.BATCH, false))
                .with(PairRows.cell(Pair.API, Pair.Api.DEVICE));
        Printed bandwidth = Printed.of(field(fields, "MB/sec"));
        Printed interval = Printed.of(field(fields, "usec/xfer"));
        sink.checkAgreement(origin, bytes, interval, bandwidth.times(1e-3));
        sink.note(PairRows.describe(shared) + "; the study must give the memory"
                + (pingPong ? "" : ", and workload.in_flight if it was not " + PairRows.WINDOW));
        sink.add(PairRows.timed(
                shared,
                bytes,
                bandwidth.isFinerThan(interval) && bytes > 0 ? bytes / bandwidth.value() : interval.value(),
                origin));
    }

    private boolean isRow(List<String> fields) {
        return SCALED.matcher(fields.get(header.indexOf("bytes") + 1)).matches()
                && header.contains("total")
                && SCALED.matcher(field(fields, "total")).matches()
                && Printed.isNumber(field(fields, "MB/sec"))
                && Printed.isNumber(field(fields, "usec/xfer"))
                && Double.parseDouble(field(fields, "usec/xfer")) > 0;
    }

    private String field(List<String> fields, String column) {
        return fields.get(header.indexOf(column));
    }

    /** Sizes have binary suffixes, and counts decimal ones. */
    private static double scaled(String field, double base) {
        int power = "kmg".indexOf(field.charAt(field.length() - 1)) + 1;
        return Double.parseDouble(power == 0 ? field : field.substring(0, field.length() - 1)) * Math.pow(base, power);
    }

    @Override
    public void close() {
        header = List.of();
    }
}
