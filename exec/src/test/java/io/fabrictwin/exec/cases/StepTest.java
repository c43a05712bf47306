package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.StepColumns;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Checker;
import io.fabrictwin.validation.predict.DecisiveAssumptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A step's calls and times, against closed forms and against simulating every op. */
class StepTest {
    /** Payload bytes in a microsecond, and the latency of a write. */
    private static final double IDEAL_PORT = 50e3;

    private static final double LATENCY = 2;

    @TempDir
    Path folder;

    private Study study(String profile, int nodes, String workload) throws IOException {
        String sizes =
                "\"dtype\": \"bfloat16\", \"num_hidden_layers\": 8, \"hidden_size\": 1024, \"num_attention_heads\": 8,"
                        + " \"num_key_value_heads\": 4, \"intermediate_size\": 2048, \"vocab_size\": 64";
        Files.writeString(folder.resolve("dense.json"), "{\"model_type\": \"llama\", " + sizes + "}");
        Files.writeString(
                folder.resolve("sparse.json"),
                "{\"model_type\": \"mixtral\", \"num_local_experts\": 4, \"num_experts_per_tok\": 2, \"tie_word_embeddings\": true, "
                        + sizes.replace("\": 8, \"hidden", "\": 4, \"hidden") + "}");
        return Study.parse(
                "{cluster: {profile: %s, nodes: %d}, workload: {kind: step, %s}}".formatted(profile, nodes, workload),
                folder.resolve("study.yaml"));
    }

    private static Outcome run(Engine engine, Study study) {
        Outcome outcome = study.points().get(0).evaluate(engine).outcome();
        assertThat(outcome.findings()).isEmpty();
        return outcome;
    }

    private static Row row(Study study) {
        return run(new Simulator(), study).rows().get(0);
    }

    private static List<String> calls(Study study) {
        return run(new Simulator(), study).telemetry().calls().stream()
                .map(row -> row.get(StepColumns.COUNT) + " " + row.get(StepColumns.GROUP) + " "
                        + row.get(StepColumns.OP) + " " + row.get(Columns.BYTES))
                .toList();
    }

    @Test
    void llama70bUnderFsdpMakesTheRecordedCalls() throws IOException {
        long block = 855_654_400L;
        long root = 2_101_354_496L;
        assertThat(calls(
                        study("mi300x-roce", 1, "layout: {fsdp: 8}, model: " + Cli.example("models/llama-3.1-70b.json"))
                                .with("cluster.gpu.memory=256GB")))
                .containsExactlyInAnyOrder(
                        "159 fsdp all-gather " + 2 * block,
                        "80 fsdp reduce-scatter " + 4 * block,
                        "1 fsdp all-gather " + 2 * root,
                        "1 fsdp reduce-scatter " + 4 * root,
                        "3 fsdp all-reduce 4");
    }

    @Test
    void tensorAndExpertParallelismMakeMegatronsCalls() throws IOException {
        long activations = 2 * 4096 * 1024;
        Study dense = study("ideal", 2, "model: dense.json, layout: {tp: 2}");
        // The embedding and the head add to each layer's.
        assertThat(calls(dense))
                .contains(
                        (8 * 6 + 3) + " tp all-gather " + activations,
                        (8 * 4 + 2) + " tp reduce-scatter " + activations);
        assertThat(calls(dense.with("workload.sequence_parallel=false", "workload.recompute=full")))
                .contains((8 * 6 + 2) + " tp all-reduce " + activations, "3 tp all-reduce " + 4 * 4096);
        assertThat(calls(study("ideal", 4, "model: sparse.json, layout: {tp: 2, ep: 4}")))
                .contains(4 * 4 + " ep all-to-all " + 2 * activations / 2);
    }

    @ParameterizedTest
    @CsvSource({"4, 1, 8", "4, 1, 2", "4, 2, 8", "2, 4, 6"})
    void aPipelinesBubbleHasItsClosedForm(int stages, int chunks, int microBatches) throws IOException {
        Row row = row(study("ideal", stages, "model: dense.json, global_batch: " + microBatches)
                .with("workload.layout={pp: %d, vpp: %d}".formatted(stages, chunks), "cluster.gpu.flops=1TFLOP/s"));
        assertThat(row.get(StepColumns.BUBBLE_US) / row.get(StepColumns.COMPUTE_US))
                .isCloseTo((stages - 1.0) / chunks / microBatches, withinPercentage(1));
        assertThat(row.get(StepColumns.COMPUTE_US) + row.get(StepColumns.BUBBLE_US) + row.get(StepColumns.EXPOSED_US))
                .isCloseTo(row.get(Columns.TIME_US), withinPercentage(1e-3));
    }

    @Test
    void computeIsSixOperationsForEachParameterAndToken() throws IOException {
        Row row = row(study("ideal", 1, "model: dense.json, compute_efficiency: 0.4"));
        double matrices = 8 * (3 * 1024 * 1024 + 3 * 1024 * 2048) + 64 * 1024;
        double attention = 8 * 2 * 1024 * 4096 / 2.0;
        assertThat(row.get(Columns.TIME_US))
                .isCloseTo(6 * 4096 * (matrices + attention) / 400e6, withinPercentage(0.1));
    }

    @Test
    void callsThatNothingHidesAreExposedInFull() throws IOException {
        Study data = study("ideal", 4, "model: dense.json");
        Row serial = row(data.with("policy.overlap=false"));
        double parameters = serial.get(Columns.PARAMETERS);
        assertThat(serial.get(StepColumns.EXPOSED_US))
                .isCloseTo(3 * (6 * parameters / 4 / IDEAL_PORT + 2 * LATENCY), withinPercentage(0.1));
        assertThat(row(data.with(
                                "policy.bucket_parameters=4000000",
                                "policy.overlap_gather=true",
                                "cluster.gpu.flops=100TFLOP/s"))
                        .get(StepColumns.EXPOSED_US))
                .isLessThan(serial.get(StepColumns.EXPOSED_US) / 5);

        Row prefill = row(study("ideal", 4, "model: dense.json, phase: prefill, layout: {tp: 4}"));
        double allReduce = 6 * (2 * 4096 * 1024 / 4.0 / IDEAL_PORT + LATENCY);
        assertThat(prefill.get(StepColumns.EXPOSED_US)).isCloseTo(17 * allReduce + 3 * LATENCY, withinPercentage(0.1));
    }

    @Test
    void decodeIsBoundByReadingTheWeightsAndTheCache() throws IOException {
        Row row = row(study("ideal", 1, "model: dense.json, phase: decode, global_batch: 16")
                .with("cluster.gpu.memory_rate=1TB/s"));
        double bytes = 2.0 * row.get(Columns.PARAMETERS) + 8 * 16 * 4096 * 2 * 1024;
        assertThat(row.get(Columns.TIME_US)).isCloseTo(bytes / 1e6, withinPercentage(1));
        assertThat(row.get(StepColumns.TOKENS_PER_S))
                .isCloseTo(16e6 / row.get(Columns.TIME_US), withinPercentage(0.01));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ideal   | 8 | dense  | {tp: 2, pp: 2}
            ideal   | 4 | dense  | {pp: 2, vpp: 2, order: tp-cp-pp-dp}
            ideal   | 4 | dense  | {fsdp: 2}
            ideal   | 4 | sparse | {cp: 2, pp: 2, ep: 2}
            h100-ib | 2 | sparse | {tp: 2, ep: 2}
            """)
    void timingEachCallOnceIsCloseToSimulatingEveryOp(String profile, int nodes, String model, String layout)
            throws IOException {
        Study study = study(profile, nodes, "sequence: 1024, model: " + model + ".json, layout: " + layout)
                .with(
                        "cluster.gpus_per_node=" + (profile.equals("ideal") ? 1 : 2),
                        "cluster.gpu.flops=100TFLOP/s",
                        "cluster.gpu.compute_units=0");
        Row quick = row(study);
        Row exact = run(new Simulator(false), study).rows().get(0);
        assertThat(quick.get(Columns.FIDELITY)).contains("alike-calls");
        assertThat(exact.get(Columns.FIDELITY)).doesNotContain("alike-calls");
        assertThat(quick.get(Columns.TIME_US)).isCloseTo(exact.get(Columns.TIME_US), withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource({"down: true, 0.3, 0.9", "rate: 2%, 0.2, 0.8", "rate: 2%, 0.5, 9"})
    void aFaultMeetsOnlyTheCallsOfItsTime(String fault, double from, double until) throws IOException {
        Study healthy = study("ideal", 2, "model: dense.json, global_batch: 8, sequence: 1024, layout: {tp: 2}")
                .with("cluster.gpus_per_node=1", "policy.overlap=false");
        double time = row(healthy).get(Columns.TIME_US);
        String faults = "cluster.faults=[{link: node0/nic0/port, %s, from: %dus, until: %dus}]";
        Study faulty = healthy.with(faults.formatted(fault, Math.round(from * time), Math.round(until * time)));
        assertThat(row(faulty).get(Columns.TIME_US))
                .isGreaterThan(1.2 * time)
                .isCloseTo(run(new Simulator(false), faulty).rows().get(0).get(Columns.TIME_US), withinPercentage(2));
        assertThat(row(healthy.with(faults.formatted(fault, Math.round(2 * time), Math.round(3 * time))))
                        .get(Columns.TIME_US))
                .isEqualTo(time);
    }

    @Test
    void callsInsideANodeMeetItsFaultsButNotTheNetworks() throws IOException {
        Study spread = study("mi355x-pollara", 2, "model: dense.json, phase: decode, global_batch: 8, layout: {tp: 2}")
                .with("cluster.gpus_per_node=2");
        double time = row(spread).get(Columns.TIME_US);
        assertThat(row(spread.with("cluster.faults=[{nic: node1/nic0, rate: 1%}]"))
                        .get(Columns.TIME_US))
                .isEqualTo(time);
        assertThat(row(spread.with("cluster.faults=[{rank: 3, rate: 1%}]")).get(Columns.TIME_US))
                .isGreaterThan(time);
    }

    @Test
    void closeRivalsAreComparedThoughTheirOpsCannotBeListed() throws IOException {
        Study large = study("mi355x-pollara", 1, "model: dense.json, global_batch: 512, layout: {tp: 4}");
        Point point = large.points().get(0);
        assertThatThrownBy(() -> point.plan().lanes(0)).hasMessageContaining("past the limit");
        assertThat(DecisiveAssumptions.between(point, 100, point, 110, new Simulator()))
                .isEmpty();
    }

    @Test
    void aClosingBarrierCostsDecodeWhatItCostsTheKernel() throws IOException {
        Study decode = study("mi355x-pollara", 1, "model: dense.json, phase: decode, global_batch: 8, layout: {tp: 8}")
                .with("policy.tp_collectives=custom");
        Study kernel = Study.parse(
                "{cluster: {profile: mi355x-pollara}, workload: {kind: custom-collective, bytes: 16KiB, rounds: 3}}",
                folder.resolve("kernel.yaml"));
        ToDoubleFunction<Study> barrier =
                study -> row(study.with("policy.input_guard=end-sync")).get(Columns.TIME_US)
                        - row(study.with("policy.input_guard=hold-inputs")).get(Columns.TIME_US);
        assertThat(barrier.applyAsDouble(decode))
                .isPositive()
                .isCloseTo(17 * barrier.applyAsDouble(kernel), withinPercentage(1));
    }

    @Test
    void anMoeProtocolTakesOverTheAllToAlls() throws IOException {
        Study decode = study("mi355x-pollara", 2, "model: sparse.json, phase: decode, micro_batch: 16, layout: {ep: 4}")
                .with("cluster.gpus_per_node=2", "policy.moe_protocol=per-expert");
        assertThat(calls(decode))
                .containsExactly("4 ep all-to-all " + 2 * 16 * 1024, "4 ep all-to-all " + 4 * 16 * 1024);
        assertThat(row(decode).get(Columns.FIDELITY)).contains("substituted");
    }

    @Test
    void exploreFindsTheBestLayoutThatFits() throws IOException {
        long whole = row(study("ideal", 4, "model: dense.json, sequence: 64")).get(Columns.PEAK_MEMORY_BYTES);
        Path file = Files.writeString(folder.resolve("layouts.yaml"), """
                cluster: {profile: ideal, nodes: 4, gpu: {memory: %d}}
                workload: {kind: step, model: dense.json, sequence: 64, global_batch: 16, recompute: none}
                sweep: {workload.layout.pp: [1, 2, 4]}
                """.formatted(whole * 3 / 4));
        Cli.run("explore", file, "--no-report", "--out", folder.resolve("out")).exited(1);
        assertThat(Cli.table(folder.resolve("out/results.csv")))
                .extracting(row -> row.get("workload.layout.pp") + " " + row.get("verdict"))
                .containsExactly("4 fits", "2 fits", "1 out-of-memory");
    }

    @Test
    void calibrateFitsTheEfficiencyToOneMeasuredStep() throws IOException {
        Study study = study("ideal", 2, "model: dense.json");
        double time = row(study.with("workload.compute_efficiency=0.3")).get(Columns.TIME_US);
        Path file = Files.writeString(
                folder.resolve("one.yaml"),
                "{cluster: {profile: ideal, nodes: 2}, workload: {kind: step, model: dense.json}}");
        Path measured = Files.writeString(folder.resolve("measured.csv"), "time_us\n" + time + "\n");
        Path profile = folder.resolve("ours.yaml");
        Cli.run(
                        "calibrate",
                        file,
                        "--measured",
                        measured,
                        "--save",
                        profile,
                        "--no-report",
                        "--out",
                        folder.resolve("out"))
                .exited(0);
        assertThat(row(study.with("cluster.profile=" + profile)).get(Columns.TIME_US))
                .isCloseTo(time, withinPercentage(0.5));
    }

    /** Hugging Face's Ultra-Scale Playbook: a 3B model under ZeRO-1 on 1 to 32 p5 nodes. Only the first is fitted. */
    @Test
    void followsAPublishedStrongScalingSeries() {
        double[] seconds = {8.021, 4.149, 2.178, 1.231, 0.827, 0.742};
        List<Point> points = Study.load(Cli.example("step-scaling.yaml")).points();
        double[] errors = new double[seconds.length];
        Arrays.setAll(
                errors,
                i -> points.get(i).evaluate(new Simulator()).rows().get(0).get(Columns.TIME_US) / 1e6 / seconds[i] - 1);
        assertThat(errors[0]).isCloseTo(0, within(0.01));
        for (int i = 1; i < seconds.length; i++) {
            double withNoNetwork = seconds[0] / (1 << i) / seconds[i] - 1;
            assertThat(Math.abs(errors[i])).isLessThan(Math.abs(withNoNetwork));
        }
        assertThat(Arrays.stream(errors).skip(1).map(Math::abs).sorted().toArray()[2])
                .isLessThan(0.15);
    }

    @Test
    void theCheckerProvesASmallStep() throws IOException {
        Study study = study("h100-ib", 2, "sequence: 4, model: dense.json, layout: {tp: 2, pp: 2}")
                .with("cluster.gpus_per_node=2");
        assertThat(run(new Checker(), study).status()).isEqualTo(Status.OK);
    }

    @Test
    void recomputesOnlyWhatDoesNotFit() throws IOException {
        Study study = study("ideal", 1, "model: dense.json, sequence: 65536");
        long kept = row(study).get(Columns.PEAK_MEMORY_BYTES);
        Study tight = study.with("cluster.gpu.memory=" + kept / 2);
        assertThat(row(tight).get(Column.text("recompute"))).isEqualTo("full");
        assertThat(tight.with("workload.recompute=none")
                        .points()
                        .get(0)
                        .evaluate(new Simulator())
                        .outcome()
                        .status())
                .isEqualTo(Status.OUT_OF_MEMORY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            layout: {tp: 3}                          | 3 does not divide the 8 attention heads
            layout: {tp: 4, pp: 4}                   | needs 16 GPUs, but 8 nodes of 1 have 8
            layout: {ep: 2}                          | has no experts
            global_batch: 12                         | use a multiple of 8
            layout: {pp: 4, vpp: 2}, global_batch: 4 | takes its micro-batches 4 at a time
            layout: {cp: 2, tp: 2}, sequence: 6      | use a multiple of 4
            layout: {fsdp: 2}, phase: decode         | decode has no fsdp
            global_batch: 8000000                    | past the limit
            """)
    void refusesWhatCannotWork(String workload, String message) throws IOException {
        Study study = study("ideal", 8, "model: dense.json, " + workload);
        assertThatThrownBy(() -> study.points().get(0).plan())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theCommandWritesCallsThatAddUpToWhatIsExposed() throws IOException {
        Path out = folder.resolve("out");
        Path file = Files.writeString(
                folder.resolve("small.yaml"),
                "{cluster: {profile: ideal, nodes: 8}, workload: {kind: step, layout: {tp: 2, pp: 2}, model: %s}}"
                        .formatted(Cli.example("models/qwen2.5-0.5b.json")));
        Cli.run("simulate", file, "--trace", "--out", out).exited(0);
        List<Map<String, String>> calls = Cli.table(out.resolve("calls.csv"));
        assertThat(calls).extracting(row -> row.get("group")).contains("tp", "pp", "dp");
        assertThat(calls.stream()
                        .mapToDouble(row -> Double.parseDouble(row.get("exposed_us")))
                        .sum())
                .isCloseTo(
                        Double.parseDouble(
                                Cli.table(out.resolve("results.csv")).get(0).get("exposed_us")),
                        withinPercentage(0.1));
        assertThat(Files.readString(out.resolve("trace.json"))).contains("reduce-scatter");
    }
}
