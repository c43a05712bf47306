package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.stream.Pair;
import io.fabrictwin.model.workload.stream.Streaming;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bandwidth and latency tables of perftest. */
final class PerftestLog implements LogReader {
    private static final Pattern TITLE =
            Pattern.compile("(?:RDMA_Write|RDMA_Read|Send|Atomic)\\b.*\\b(?:BW|Latency) Test");
    private static final Pattern GPU =
            Pattern.compile("^allocated .*GPU buffer|^cuMemAlloc|Use (?:ROCm|CUDA) memory\\s*:\\s*ON");
    private static final Pattern QUEUE_PAIRS = Pattern.compile("Number of qps\\s*:\\s*(\\d+)");
    private static final Pattern DEPTH = Pattern.compile("TX depth\\s*:\\s*(\\d+)");
    private static final Pattern UNIT = Pattern.compile("BW average\\[(\\w+)/sec\\]");
    private static final int BANDWIDTH_FIELD = 3;
    private static final int RATE_FIELD = 4;

    private final Sink sink;
    private final List<Measurement> rows = new ArrayList<>();
    private String title = "";
    private boolean onGpu;
    private Row queues = Row.EMPTY;
    private @Nullable Table table;

    /**
     * @param fields how many a row needs. One after the time shows that the time was not cut
     * @param latencyField where a latency table has its time; -1 in a bandwidth table
     * @param bytesPerMicro what one unit of the bandwidth column means
     */
    private record Table(Row shared, int fields, int latencyField, double bytesPerMicro, int directions) {}

    PerftestLog(Sink sink) {
        this.sink = sink;
    }

    @Override
    public boolean claims(String line) {
        return line.startsWith("#bytes")
                || TITLE.matcher(line).matches()
                || GPU.matcher(line).find();
    }

    @Override
    public void accept(String line, Origin origin) {
        Table open = table;
        Matcher queuePairs = QUEUE_PAIRS.matcher(line);
        Matcher depth = DEPTH.matcher(line);
        if (TITLE.matcher(line).matches()) {
            close();
            title = line;
        } else if (line.startsWith("#bytes")) {
            close();
            table = title.startsWith("Atomic") ? null : header(line, origin);
            if (table == null) {
                sink.warn(origin, "atomics are not modelled, so this table is left out");
            }
        } else if (GPU.matcher(line).find()) {
            onGpu = true;
        } else if (queuePairs.find()) {
            queues = queues.with(Measurement.of(Streaming.QUEUE_PAIRS), queuePairs.group(1));
        } else if (depth.find()) {
            queues = queues.with(Measurement.of(Streaming.IN_FLIGHT), depth.group(1));
        } else if (open != null && line.startsWith("---") && !rows.isEmpty()) {
            handOver("");
        } else if (open != null && Printed.isCount(Printed.fields(line).get(0))) {
            acceptRow(open, Printed.fields(line), origin);
        }
    }

    private Table header(String line, Origin origin) {
        Row shared = PairRows.cell(Pair.API, Pair.Api.DEVICE);
        if (!title.isEmpty()) {
            shared = shared.with(
                            PairRows.cell(Pair.VERB, title.startsWith("RDMA_Read") ? Pair.Verb.READ : Pair.Verb.WRITE))
                    .with(PairRows.cell(WorkloadKeys.MEMORY, onGpu ? Memory.GPU : Memory.HOST));
        }
        List<String> columns = Printed.fields(line);
        int latency = columns.contains("t_typical[usec]")
                ? columns.indexOf("t_typical[usec]")
                : columns.indexOf("t_avg[usec]");
        if (latency >= 0) {
            return new Table(
                    PairRows.pingPong("perftest").with(shared), Math.min(latency + 2, columns.size()), latency, 0, 1);
        }
        Matcher unit = UNIT.matcher(line);
        double bytesPerMicro =
                switch (unit.find() ? unit.group(1) : "") {
                    case "Gb" -> 1e3 / 8;
                    case "MB", "MiB" -> Size.MIB / 1e6;
                    default ->
                        throw origin.error(
                                "this perftest header has neither t_typical[usec] nor BW average in Gb/sec, MB/sec or MiB/sec; give the log as perftest printed it");
                };
        if (title.isEmpty()) {
            sink.warn(origin, "the table has no title, so it is taken to be one way; if it is not, give the whole log");
        }
        boolean both = title.contains("Bidirectional");
        return new Table(
                PairRows.stream("perftest", Streaming.Window.SLIDING, both)
                        .with(queues)
                        .with(shared),
                RATE_FIELD + 1,
                -1,
                bytesPerMicro,
                both ? 2 : 1);
    }

    private void acceptRow(Table open, List<String> fields, Origin origin) {

        double micros = 0;
        long bytes = Long.parseLong(fields.get(0));
        if (fields.size() >= open.fields
                && fields.subList(0, open.fields).stream().allMatch(Printed::isNumber)) {
            micros = open.latencyField < 0
                    ? interval(open, bytes, fields)
                    : Double.parseDouble(fields.get(open.latencyField));
        }
        if (micros > 0 && Double.isFinite(micros)) {
            checkAgreement(open, bytes, fields, origin);
            rows.add(PairRows.timed(open.shared, bytes, micros, origin));
        } else {
            sink.warn(origin, "this row is cut short or has no figure, so it is left out");
        }
    }

    private void checkAgreement(Table open, long bytes, List<String> fields, Origin origin) {
        Printed rate = open.latencyField < 0 ? Printed.of(fields.get(RATE_FIELD)) : new Printed(0, 0);
        if (rate.value() > 0) {
            sink.checkAgreement(
                    origin,
                    bytes,
                    new Printed(1 / rate.value(), rate.step() / (rate.value() * rate.value())),
                    Printed.of(fields.get(BANDWIDTH_FIELD)).times(open.bytesPerMicro / 1e3));
        }
    }

    /** Small sizes round the bandwidth away, and large ones the message rate. */
    private static double interval(Table open, long bytes, List<String> fields) {
        Printed bandwidth = Printed.of(fields.get(BANDWIDTH_FIELD));
        Printed rate = Printed.of(fields.get(RATE_FIELD));
        double perMicro = rate.isFinerThan(bandwidth) ? rate.value() : bandwidth.value() * open.bytesPerMicro / bytes;
        return open.directions / perMicro;
    }

    private void handOver(String caveat) {
        if (table != null) {
            sink.note(PairRows.describe(table.shared));
            sink.addAll(rows, caveat);
            rows.clear();
            table = null;
            title = "";
            queues = Row.EMPTY;
            onGpu = false;
        }
    }

    @Override
    public void close() {
        handOver("the table has no closing rule, so the log may have been cut short");
    }
}
