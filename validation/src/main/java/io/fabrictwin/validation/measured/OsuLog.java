package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.stream.Pair;
import io.fabrictwin.model.workload.stream.Streaming;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tables of the OSU micro-benchmarks. */
final class OsuLog implements LogReader {
    private static final Pattern TITLE = Pattern.compile("#\\s*OSU\\s.*");
    private static final Pattern HEADER = Pattern.compile("#\\s*Size\\s+(.*(?:Latency|MB/s).*)");
    private static final Pattern POINT_TO_POINT = Pattern.compile(
            "#\\s*OSU \\S+ (?:Latency|Bandwidth|Bi-Directional Bandwidth) Test.*", Pattern.CASE_INSENSITIVE);

    /** Those whose size means what it does in nccl-tests. */
    private static final Pattern COLLECTIVE =
            Pattern.compile("#\\s*OSU \\S+ (Allreduce|Broadcast|Reduce) Latency Test.*");

    /** OSU always prints decimals. */
    private static final double COARSEST_STEP = 0.1;

    private final Sink sink;
    private String title = "";
    private Row memory = Row.EMPTY;
    private @Nullable Row shared;
    private boolean bandwidth;
    private double finestStep = COARSEST_STEP;

    OsuLog(Sink sink) {
        this.sink = sink;
    }

    @Override
    public boolean claims(String line) {
        return TITLE.matcher(line).matches() || HEADER.matcher(line).matches();
    }

    @Override
    public void accept(String line, Origin origin) {
        Matcher header = HEADER.matcher(line);
        List<String> fields = Printed.fields(line);
        Row open = shared;
        if (TITLE.matcher(line).matches()) {
            close();
            title = line;
            // A build for GPUs may run on either memory.
            memory = line.matches("(?i).*(CUDA|ROCM|OPENACC|NCCL|RCCL).*")
                    ? Row.EMPTY
                    : PairRows.cell(WorkloadKeys.MEMORY, Memory.HOST);
        } else if (line.contains("Buffer on ")) {
            memory = PairRows.cell(WorkloadKeys.MEMORY, line.contains("DEVICE") ? Memory.GPU : Memory.HOST);
        } else if (header.matches()) {
            bandwidth = header.group(1).contains("MB/s");
            shared = describeTable(origin).orElse(null);
        } else if (open != null && Printed.isCount(fields.get(0))) {
            acceptRow(open, fields, origin);
        }
    }

    private Optional<Row> describeTable(Origin origin) {
        Matcher collective = COLLECTIVE.matcher(title);
        if (collective.matches()) {
            if (!title.contains("CCL")) {
                sink.warn(origin, "this is MPI's collective, but the twin models those of NCCL and RCCL");
            }
            String op = CollectiveRows.op(collective.group(1));
            sink.note("osu; the log gives " + op + "; the study must give the ranks and nodes");
            return Optional.of(Row.EMPTY
                    .with(Measurement.KIND, CollectiveRows.KIND)
                    .with(CollectiveRows.OP, op)
                    .with(Measurement.MEASURED_BY, "osu"));
        }
        if (!title.isEmpty() && !POINT_TO_POINT.matcher(title).matches()) {
            sink.warn(
                    origin,
                    "no workload matches this OSU test, so it is left out; use osu_latency, osu_bw or osu_bibw");
            return Optional.empty();
        }
        // A one-sided latency includes the wait for the peer's answer, as a read does.
        boolean reads = title.contains("MPI_Get") || (title.contains("MPI_Put") && !bandwidth);
        Row row = (bandwidth ? PairRows.stream("osu", Streaming.Window.BATCH, bothWays()) : PairRows.pingPong("osu"))
                .with(PairRows.cell(Pair.API, Pair.Api.MPI))
                .with(PairRows.cell(Pair.VERB, reads ? Pair.Verb.READ : Pair.Verb.WRITE))
                .with(memory);
        sink.note(PairRows.describe(row));
        return Optional.of(row);
    }

    private boolean bothWays() {
        return title.toLowerCase(Locale.ROOT).contains("bi-directional");
    }

    private void acceptRow(Row open, List<String> fields, Origin origin) {
        // Every row has as many decimals, so one with fewer has lost its end.
        if (fields.size() < 2
                || !Printed.isNumber(fields.get(1))
                || Printed.of(fields.get(1)).step() > finestStep) {
            sink.warn(origin, "this row is cut short or garbled, so it is left out");
            return;
        }
        Printed figure = Printed.of(fields.get(1));
        finestStep = figure.step();
        long bytes = Long.parseLong(fields.get(0));
        if (figure.value() == 0 || (bandwidth && bytes == 0)) {
            sink.warn(origin, "this row's figure is 0, so it is left out");
            return;
        }
        double micros = bandwidth ? bytes * (bothWays() ? 2 : 1) / figure.value() : figure.value();
        boolean failed = fields.contains("Fail");
        if (failed) {
            sink.warn(
                    origin,
                    "the benchmark found wrong results in this row, which gets the status race and stays out of fits");
        }
        sink.add(PairRows.timed(open.with(Columns.STATUS, failed ? Status.RACE : Status.OK), bytes, micros, origin));
    }

    @Override
    public void close() {
        title = "";
        memory = Row.EMPTY;
        shared = null;
        finestStep = COARSEST_STEP;
    }
}
