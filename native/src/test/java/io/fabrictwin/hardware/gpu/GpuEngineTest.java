package io.fabrictwin.hardware.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.hardware.EmulatedGpu;
import io.fabrictwin.hardware.SmallPlans;
import io.fabrictwin.hardware.bridge.NativeLibrary;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.program.LeadingRounds;
import io.fabrictwin.hardware.program.RunTarget;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the engine and the kernels' own source on an emulated vendor. native/gpu-tests does the same on real GPUs. */
class GpuEngineTest {
    private static final String STRAGGLER = "workload.straggler.delay=40ms workload.straggler.rank=1";

    private static NativeLibrary emulated;

    @BeforeAll
    static void buildTheEmulatedBackEnd() {
        emulated = EmulatedGpu.load();
    }

    private static Outcome run(Plan plan) {
        return run(plan, Duration.ofSeconds(20));
    }

    private static Outcome run(Plan plan, Duration timeout) {
        return new GpuEngine(emulated, timeout, Stream.of(plan)).evaluate(plan);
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
        Outcome outcome = run(SmallPlans.collective(settings));

        Row row = outcome.rows().get(0);
        assertThat(outcome.findings()).isEmpty();
        assertThat(row.get(Repeats.CHECKED_ELEMENTS)).isGreaterThanOrEqualTo(3 * 2048);
        assertThat(row.get(Columns.TIME_US)).isPositive();
        assertThat(outcome.samples()).hasSize(3);
        if (!settings.contains("fp32")) {
            assertThat(row.get(Repeats.ROUNDED_ELEMENTS)).isLessThan(row.get(Repeats.CHECKED_ELEMENTS) / 100);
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
        Outcome outcome = run(SmallPlans.collective(settings + " " + STRAGGLER));

        assertThat(outcome.status()).isEqualTo(expected);
        assertThat(outcome.rows().get(0).get(Repeats.WRONG_ELEMENTS) > 0).isEqualTo(expected == Status.RACE);
    }

    @Test
    void saysWhenRanksShareAGpu() {
        Outcome outcome = run(SmallPlans.collective("cluster.gpus_per_node=4"));

        assertThat(outcome.rows().get(0).cells()).containsEntry("gpus", "2").containsEntry("ranks_per_gpu", "2");
        assertThat(outcome.notes()).anyMatch(note -> note.startsWith("Ranks share a GPU"));
    }

    @Test
    void refusesMoreLanesThanCanBeResident() {
        Plan plan = SmallPlans.collective("workload.max_blocks=80 workload.bytes=1MiB");

        assertThatThrownBy(() -> run(plan))
                .isInstanceOf(HostException.class)
                .hasMessageContaining("holds 128 blocks at once");
    }

    @Test
    void aProgramMayTouchBuffersOfAnySize() {
        Outcome outcome = run(SmallPlans.program("""
                - {rank: 0, ops: [{write: {buffer: x, at: 1}}, {notify: {to: 1, signal: s}}]}
                - {rank: 1, ops: [{wait: {signal: s}}, {read: x}]}
                """));

        assertThat(outcome.status()).isEqualTo(Status.OK);
        assertThat(outcome.rows().get(0).get(Repeats.CHECKED_ELEMENTS)).isGreaterThanOrEqualTo(2 * 1001);
    }

    @ParameterizedTest
    @CsvSource({"input-held.ok, OK", "input-reused.race, RACE", "equality-wait.hang, HANG"})
    void aStragglerBringsOutAProgramsVerdict(String name, Status expected) {
        Plan plan = SmallPlans.example(
                "programs/" + name + ".yaml", STRAGGLER.replace("40ms", "150ms").split(" "));

        Duration timeout = Duration.ofSeconds(expected == Status.HANG ? 1 : 20);
        assertThat(run(plan, timeout).status()).isEqualTo(expected);
    }

    @Test
    void aWaitThatNothingReleasesEndsAsAHang() {
        Plan plan = SmallPlans.program(
                "- {rank: all, ops: [{notify: {to: next, signal: s}}, {wait: {signal: s, count: 2}}]}");

        Outcome outcome = run(plan, Duration.ofMillis(300));

        assertThat(outcome.status()).isEqualTo(Status.HANG);
        assertThat(outcome.findings().get(0).summary()).contains("to reach 2 for ever", "it is 1");
        assertThat(outcome.rows().get(0).find(Columns.TIME_US)).isEmpty();
    }

    @Test
    void refusesAPlanThatNeedsANic() {
        Plan plan = SmallPlans.program(
                "- {rank: 0, ops: [{put: {to: 1, from: x, into: x}}]}", "cluster.nodes=2", "cluster.gpus_per_node=1");

        assertThatThrownBy(() -> run(plan))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("needs a NIC");
    }

    @Test
    void aLongRunIsTimedByReplayingItsFirstRounds() {
        Plan plan = SmallPlans.collective("workload.rounds=100000");
        Survey survey = new Survey(plan, RunTarget.node(RunTarget.Kernel.INTERPRETER), LeadingRounds.of(plan));

        assertThat(survey.marks().rounds(0)).isEqualTo(survey.rounds().kept()).isBetween(100, 1000);
        assertThat(survey.runs() * survey.rounds().kept()).isBetween(100_000, 101_000);
    }

    @ParameterizedTest
    @CsvSource({
        "workload.op=all-gather, specialised",
        "workload.algorithm=two-stage policy.input_guard=end-sync, specialised",
        "workload.op=all-reduce-rmsnorm workload.hidden_size=64, interpreter",
        "cluster.gpus_per_node=6 workload.algorithm=two-stage workload.bytes=4112, interpreter"
    })
    void rivalsGetTheSpecialisedKernelOnlyIfItSuitsThemAll(String rival, String kernel) {
        Plan plan = SmallPlans.collective("workload.op=reduce-scatter");
        GpuEngine engine =
                new GpuEngine(emulated, Duration.ofSeconds(20), Stream.of(plan, SmallPlans.collective(rival)));

        assertThat(engine.evaluate(plan).rows().get(0).cells())
                .containsEntry("kernel", kernel)
                .containsEntry("wrong_elements", "0");
    }
}
