package io.fabrictwin.hardware.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.hardware.Needs;
import io.fabrictwin.hardware.bridge.Library;
import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the engine and the kernels' own source on an emulated vendor. native/gpu-tests does the same on real GPUs. */
class GpuEngineTest {
    private static final String STRAGGLER = "workload.straggler.delay=40ms workload.straggler.rank=1";

    private static Library emulated;

    @BeforeAll
    static void buildTheEmulatedBackEnd(@TempDir Path folder) throws Exception {
        NativeBuild.build(NativeBuild.FACADE, NativeBuild.folder(), Map.of())
                .ifPresent(lack -> Needs.that(false, lack));
        Path sources = NativeBuild.sources();
        Path library = folder.resolve("libtwin-emulated.so");
        List<String> command = new ArrayList<>(List.of(
                "g++ -std=c++17 -O1 -fPIC -shared -pthread -fno-strict-aliasing -Wall -Wextra -Werror -Wno-unknown-pragmas -x c++"
                        .split(" ")));
        command.addAll(List.of(
                "-I" + sources,
                "-I" + sources.resolve("../../test/cpp/gpu/emulated"),
                sources.resolve("gpu/back_end.cu").toString(),
                "-o",
                library.toString()));
        Process compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(compiler.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(compiler.waitFor()).as(output).isZero();
        emulated = Library.at(library);
    }

    private static Outcome run(Plan plan) {
        return new GpuEngine(emulated, Duration.ofSeconds(20)).evaluate(plan);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "workload.op=all-gather",
                "workload.algorithm=two-stage workload.bytes=32KiB",
                "workload.op=all-gather workload.bytes=32KiB policy.input_guard=hold-inputs",
                "workload.op=reduce-scatter workload.dtype=fp16",
                "workload.dtype=fp32 workload.inputs=staged",
                "cluster.gpus_per_node=6 workload.algorithm=two-stage workload.bytes=4112",
                "cluster.gpus_per_node=8 workload.graph_calls=2",
                "workload.op=all-reduce-rmsnorm workload.hidden_size=64",
                "workload.op=all-reduce-rmsnorm workload.dtype=fp32 workload.algorithm=two-stage",
                "workload.op=all-reduce-rmsnorm-fp8 workload.hidden_size=512 workload.dtype=fp16",
                "workload.op=all-reduce-rmsnorm-fp8 cluster.gpu.fp8_format=fnuz workload.algorithm=two-stage"
            })
    void everyKernelMatchesTheReference(String settings) {
        Outcome outcome = run(Plans.collective(settings));

        Row row = outcome.rows().get(0);
        assertThat(outcome.findings()).isEmpty();
        assertThat(row.get(Tally.CHECKED)).isGreaterThanOrEqualTo(3 * 2048);
        assertThat(row.get(Columns.TIME_US)).isPositive();
        assertThat(outcome.samples()).hasSize(3);
        if (!settings.contains("fp32")) {
            assertThat(row.get(Tally.ROUNDED)).isLessThan(row.get(Tally.CHECKED) / 100);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "policy.input_guard=none, RACE",
        "policy.input_guard=end-sync, OK",
        "policy.input_guard=hold-inputs, OK",
        "policy.input_guard=hold-inputs workload.inputs=staged, RACE",
        "policy.input_guard=hold-inputs workload.close=no-barrier, RACE"
    })
    void aStragglerReadsWrongElementsOnlyWhereTheInputIsUnguarded(String settings, Status expected) {
        Outcome outcome = run(Plans.collective(settings + " " + STRAGGLER));

        assertThat(outcome.status()).isEqualTo(expected);
        assertThat(outcome.rows().get(0).get(Tally.WRONG) > 0).isEqualTo(expected == Status.RACE);
    }

    @Test
    void saysWhenRanksShareAGpu() {
        Outcome outcome = run(Plans.collective("cluster.gpus_per_node=4"));

        assertThat(outcome.rows().get(0).cells()).containsEntry("gpus", "2").containsEntry("ranks_per_gpu", "2");
        assertThat(outcome.notes()).anyMatch(note -> note.startsWith("Ranks share a GPU"));
    }

    @Test
    void refusesMoreLanesThanCanBeResident() {
        Plan plan = Plans.collective("workload.max_blocks=80 workload.bytes=128KiB");

        assertThatThrownBy(() -> run(plan))
                .isInstanceOf(HostException.class)
                .hasMessageContaining("holds 64 blocks at once");
    }

    @Test
    void aProgramMayTouchBuffersOfAnySize() {
        Outcome outcome = run(Plans.program("""
                - {rank: 0, ops: [{write: {buffer: x, at: 1}}, {notify: {to: 1, signal: s}}]}
                - {rank: 1, ops: [{wait: {signal: s}}, {read: x}]}
                """));

        assertThat(outcome.status()).isEqualTo(Status.OK);
        assertThat(outcome.rows().get(0).get(Tally.CHECKED)).isEqualTo(1001);
    }

    @ParameterizedTest
    @CsvSource({"input-held.ok, OK", "input-reused.race, RACE", "equality-wait.hang, HANG"})
    void aStragglerBringsOutAProgramsVerdict(String name, Status expected) {
        Plan plan = Plans.example(
                "programs/" + name + ".yaml", STRAGGLER.replace("40ms", "150ms").split(" "));

        Duration timeout = Duration.ofSeconds(expected == Status.HANG ? 1 : 20);
        assertThat(new GpuEngine(emulated, timeout).evaluate(plan).status()).isEqualTo(expected);
    }

    @Test
    void aWaitThatNothingReleasesEndsAsAHang() {
        Plan plan =
                Plans.program("- {rank: all, ops: [{notify: {to: next, signal: s}}, {wait: {signal: s, count: 2}}]}");

        Outcome outcome = new GpuEngine(emulated, Duration.ofMillis(100)).evaluate(plan);

        assertThat(outcome.status()).isEqualTo(Status.HANG);
        assertThat(outcome.findings().get(0).summary()).contains("to reach 2 for ever", "ended at 1");
        assertThat(outcome.rows().get(0).find(Columns.TIME_US)).isEmpty();
    }

    @Test
    void refusesAPlanThatNeedsANic() {
        Plan plan = Plans.program(
                "- {rank: 0, ops: [{put: {to: 1, from: x, into: x}}]}", "cluster.nodes=2", "cluster.gpus_per_node=1");

        assertThatThrownBy(() -> run(plan))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("needs a NIC");
    }

    @Test
    void aLongRunIsTimedByReplayingItsFirstRounds() {
        Survey survey = new Survey(Plans.collective("workload.rounds=100000"), Duration.ofSeconds(1));

        assertThat(survey.rounds()).isEqualTo(100_000);
        assertThat(survey.timedRounds()).isBetween(100, 1000);
        assertThat(Program.of(survey, survey.timedRounds(), false).lanes())
                .allMatch(lane -> lane.roundEnds().size() == survey.timedRounds());
    }
}
