package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.StepColumns;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.trace.TraceReplay;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.validation.measured.Measurements;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On two ideal nodes, an all-reduce of 5 MB takes 104 us. */
class TraceReplayTest {
    private static final String SIZES =
            ", 'Collective name': 'allreduce', 'In msg nelems': 1250000, 'Out msg nelems': 1250000, 'dtype': 'Float', 'Group size': 2";

    @TempDir
    Path folder;

    private static Outcome replay(Path trace, String... changes) {
        return Study.parse("cluster: {profile: ideal, nodes: 2}\nworkload: {kind: trace}", Path.of("trace.yaml"))
                .with("workload.trace=" + trace)
                .with(changes)
                .points()
                .get(0)
                .evaluate(new Simulator(true))
                .outcome();
    }

    private static Row row(Path trace, String... changes) {
        return replay(trace, changes).rows().get(0);
    }

    private static String span(String category, String name, long start, long length, String args) {
        return "{'ph': 'X', 'cat': '" + category + "', 'name': '" + name + "', 'tid': 1, 'ts': " + start + ", 'dur': "
                + length + ", 'args': {" + args + "}}";
    }

    private static String kernel(String name, int stream, long launch, long start, long length, String more) {
        return span("cuda_runtime", "cudaLaunchKernel", launch, 1, "'correlation': " + launch) + ", "
                + span("kernel", name, start, length, "'stream': " + stream + ", 'correlation': " + launch + more);
    }

    /**
     * Three steps of 1,000 us. Each computes for 300, all-reduces beside 200 more, waits for that, and computes for 100.
     * The all-reduce was recorded with 400 us of waiting, and the host then synchronises and idles for 100.
     */
    private Path write(int rank, long clock, String sizes) throws IOException {
        List<String> events = new ArrayList<>();
        for (long start = clock; start < clock + 3000; start += 1000) {
            events.add(span("user_annotation", "ProfilerStep#" + start, start, 1000, ""));
            events.add(kernel("gemm", 7, start, start, 300, ""));
            events.add(kernel("ncclDevKernel_AllReduce", 20, start + 10, start + 300, 500, sizes));
            events.add(kernel("gemm", 7, start + 20, start + 300, 200, ""));
            events.add(span("cuda_runtime", "cudaStreamWaitEvent", start + 30, 1, ""));
            events.add(kernel("adam", 7, start + 40, start + 800, 100, ""));
            events.add(span("cuda_runtime", "cudaDeviceSynchronize", start + 50, 850, ""));
        }
        String json = "{'distributedInfo': {'rank': " + rank + ", 'world_size': 2}, 'traceEvents': " + events + "}";
        return Files.writeString(folder.resolve("rank" + rank + ".json"), json.replace('\'', '"'));
    }

    @Test
    void waitingIsTakenOutAndOnlyWhatComputeDoesNotHideIsExposed() throws IOException {
        write(0, 5000, SIZES);
        write(1, 9_000_000, SIZES);
        Row hidden = row(folder);
        assertThat(hidden.get(TraceReplay.RECORDED_TIME_US)).isEqualTo(1000);
        assertThat(hidden.get(Columns.TIME_US)).isCloseTo(700, within(0.01));
        assertThat(hidden.get(StepColumns.COMPUTE_US)).isCloseTo(600, within(0.01));
        Row slow = row(folder, "cluster.nic.port_rate=10GB/s");
        assertThat(slow.get(Columns.TIME_US)).isCloseTo(1004, within(0.01));
        assertThat(slow.get(StepColumns.EXPOSED_US)).isCloseTo(304, within(0.01));
    }

    @Test
    void oneRankStandsForAWiderJob() throws IOException {
        Outcome wide = replay(write(1, 0, SIZES), "cluster.nodes=10", "cluster.nic.port_rate=10GB/s");
        // The ring takes 18 steps of 52 us.
        assertThat(wide.rows().get(0).get(Columns.TIME_US)).isCloseTo(500 + 936, within(0.01));
        assertThat(wide.telemetry().calls().get(0).get(Columns.RANKS)).isEqualTo(10);
    }

    @Test
    void aTraceOfAllRanksGivesItsShortestCopiesAsMeasurements() throws IOException {
        Path first = write(0, 0, SIZES);
        write(1, 0, SIZES);
        Files.writeString(first, Files.readString(first).replace("\"dur\": 500", "\"dur\": 110"));
        assertThat(Measurements.read(List.of(folder)).rows()).singleElement().satisfies(measured -> {
            assertThat(measured.row().get(Columns.TIME_US)).isEqualTo(110);
            assertThat(measured.row().get(Columns.BYTES)).isEqualTo(5_000_000);
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "exec/src/test/resources/traces/ddp-2|2|all-reduce 8388608 1, all-reduce 25165824 1, all-reduce 33554432 1",
                "examples/traces/fsdp-4|4|all-gather 16777216 8, reduce-scatter 16777216 4",
                "exec/src/test/resources/traces/pp-4|4|send-recv 2097152 4",
                "exec/src/test/resources/traces/moe-4|4|all-to-all 5242880 2, all-to-all 6291456 2"
            })
    void pyTorchsTracesGiveTheirCalls(String set, int ranks, String calls) {
        assertThat(replay(Cli.ROOT.resolve(set), "cluster.nodes=" + ranks)
                        .telemetry()
                        .calls())
                .map(call ->
                        call.get(StepColumns.OP) + " " + call.get(Columns.BYTES) + " " + call.get(StepColumns.COUNT))
                .containsExactlyInAnyOrder(calls.split(", "));
    }

    @Test
    void whatCannotBeReplayedSaysWhy() throws IOException {
        Path bare = write(0, 0, "");
        assertThatThrownBy(() -> replay(bare)).hasMessageContaining("record_shapes=True");
        Path cut = Files.writeString(
                folder.resolve("cut.json"), Files.readString(bare).substring(0, 500));
        assertThatThrownBy(() -> replay(cut)).hasMessageContaining("cut.json:1: the JSON is damaged or cut short");
        Path stage = Cli.ROOT.resolve("exec/src/test/resources/traces/pp-4/rank1.pt.trace.json.gz");
        assertThatThrownBy(() -> replay(stage, "cluster.nodes=4")).hasMessageContaining("cannot stand for its peers");
        assertThatThrownBy(() -> replay(stage.getParent(), "cluster.nodes=6")).hasMessageContaining("a multiple of 4");
    }

    @Test
    void aTimeMustBeANumberButOtherFieldsNeedNot() throws IOException {
        Path trace = write(0, 0, SIZES);
        double time = row(trace).get(Columns.TIME_US);
        String json = Files.readString(trace);
        Path odd =
                Files.writeString(folder.resolve("odd.json"), json.replace("\"tid\"", "\"occupancy\": NaN, \"tid\""));
        assertThat(row(odd).get(Columns.TIME_US)).isEqualTo(time);
        Files.writeString(trace, json.replace("\"dur\": 300", "\"dur\": null"));
        assertThatThrownBy(() -> replay(trace))
                .hasMessageContaining("rank0.json: an event has a dur that is no number");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"traceEvents": [{"name": " | x  | 9  | one event is past the limit of 8 MiB
            {"traceEvents": [           | [  | 1  | nesting depth (1001) exceeds the maximum allowed (1000)
            {"other": "                 | x  | 65 | unpacks past the limit of 200 times its size
            """)
    void aTracePastALimitIsRefused(String start, String filler, int mebibytes, String message) throws IOException {
        Path trace = folder.resolve("big.json.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(trace))) {
            out.write(start.getBytes(StandardCharsets.UTF_8));
            byte[] block = filler.repeat(1 << 20).getBytes(StandardCharsets.UTF_8);
            for (int i = 0; i < mebibytes; i++) {
                out.write(block);
            }
        }
        assertThatThrownBy(() -> replay(trace)).hasMessageContainingAll("big.json.gz", message);
    }

    @Test
    void readingReportsHowFarItIs() throws IOException {
        write(0, 0, SIZES);
        write(1, 0, SIZES);
        List<Double> shares = new ArrayList<>();
        WorkMeter.watch(shares::add, () -> Measurements.read(List.of(folder)));
        assertThat(shares).isSorted().contains(0.0, 0.5, 1.0);
    }

    private static Field number(long value) {
        return Field.newBuilder().addVarint(value).build();
    }

    private static ByteString attribute(String name, long value) {
        return UnknownFieldSet.newBuilder()
                .addField(
                        1,
                        Field.newBuilder()
                                .addLengthDelimited(ByteString.copyFromUtf8(name))
                                .build())
                .addField(9, number(value))
                .build()
                .toByteString();
    }

    private static UnknownFieldSet node(long id, long type, long after, long micros) {
        return UnknownFieldSet.newBuilder()
                .addField(1, number(id))
                .addField(3, number(type))
                .addField(5, number(after))
                .addField(7, number(micros))
                .addField(
                        10,
                        Field.newBuilder()
                                .addLengthDelimited(attribute("comm_size", 5_000_000))
                                .build())
                .build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"job.0.et", "resnet50.et"})
    void chakraKeepsItsStatedDependencies(String name) throws IOException {
        Path file = folder.resolve(name);
        try (OutputStream out = Files.newOutputStream(file)) {
            for (UnknownFieldSet message : List.of(
                    UnknownFieldSet.getDefaultInstance(),
                    node(1, 4, 0, 300),
                    node(2, 7, 1, 9999),
                    node(3, 4, 1, 50),
                    node(4, 4, 2, 100))) {
                message.writeDelimitedTo(out);
            }
        }
        assertThat(row(file).get(Columns.TIME_US)).isCloseTo(300 + 104 + 100, within(0.01));
    }
}
