package io.fabrictwin.hardware.nccl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.hardware.EmulatedGpu;
import io.fabrictwin.hardware.SmallPlans;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real processes, with a stand-in for the library on the emulated GPU. native/gpu-tests uses the real one. */
class NcclEngineTest {
    private static final NcclSessions SESSIONS = new NcclSessions(CollectiveLibrary.NCCL);

    @TempDir
    static Path messages;

    private static RankGroup group;

    @BeforeAll
    static void start() {
        Path libraries = EmulatedGpu.libraries();
        group = RankGroup.start(4, () -> {
            ProcessBuilder command = NativeRank.command(NcclRank.class);
            command.command().add(command.command().indexOf("-cp"), EmulatedGpu.jvmOption());
            command.environment().put("LD_LIBRARY_PATH", libraries.toString());
            return command;
        });
    }

    @AfterAll
    static void end() {
        if (group != null) {
            group.close();
        }
    }

    private static Plan collective(String settings) {
        return SmallPlans.example(
                "collective.yaml",
                ("cluster.gpus_per_node=1 workload.bytes=4KiB workload.rounds=1 " + settings).split(" "));
    }

    private static Outcome run(Plan plan, Map<String, String> variables, Duration timeout) {
        Map<String, String> all = new HashMap<>(variables);
        all.put("STANDIN_DIR", messages.toString());
        return new NcclEngine(group, SESSIONS, all, 1, timeout).evaluate(plan);
    }

    private static Outcome run(Plan plan, Map<String, String> variables) {
        return run(plan, variables, Duration.ofMinutes(1));
    }

    /** A rooted collective is three calls back to back. */
    @ParameterizedTest
    @CsvSource({
        "workload.op=all-reduce workload.dtype=bf16, 4",
        "workload.op=all-reduce workload.dtype=fp8, 4",
        "workload.op=all-gather, 4",
        "workload.op=reduce-scatter workload.dtype=fp16, 1",
        "workload.op=broadcast workload.root=2, 12",
        "workload.op=reduce workload.root=1, 3",
        "workload.op=all-to-all, 4",
        "workload.op=send-recv, 4"
    })
    void checksEveryResultOfEveryCollective(String settings, int outputs) {
        Outcome outcome = run(collective("cluster.nodes=4 " + settings), Map.of());
        Row row = outcome.rows().get(0);

        assertThat(outcome.findings()).isEmpty();
        assertThat(row.get(Repeats.CHECKED_BYTES)).isEqualTo(outputs * 4096L);
        assertThat(row.get(Columns.TIME_US)).isPositive();
        assertThat(row.cells()).containsEntry("library_version", "2.28.9").containsEntry("ranks_per_gpu", "2");
    }

    @Test
    void groupsRunAtOnce() {
        Outcome outcome = run(collective("cluster.nodes=4 workload.group.size=2 workload.group.stride=2"), Map.of());

        assertThat(outcome.findings()).isEmpty();
        assertThat(outcome.rows().get(0).get(Repeats.CHECKED_BYTES)).isEqualTo(4 * 4096L);
    }

    @Test
    void anArmsVariablesReachFreshProcessesAndTheRowHasTheLibrarysChoice() {
        Row tree = run(collective("cluster.nodes=2"), Map.of("NCCL_ALGO", "TREE", "NCCL_PROTO", "LL128"))
                .rows()
                .get(0);
        Row unset = run(collective("cluster.nodes=2"), Map.of()).rows().get(0);

        assertThat(tree.cells())
                .containsAllEntriesOf(Map.of("algorithm", "Tree", "protocol", "LL128", "channels", "3"));
        assertThat(unset.cells()).containsAllEntriesOf(Map.of("algorithm", "Ring", "protocol", "Simple"));
    }

    @Test
    void aWrongResultIsARaceThatNamesItsCall() {
        Outcome outcome = run(collective("workload.op=all-gather"), Map.of("STANDIN_FAULT", "wrong"));

        assertThat(outcome.status()).isEqualTo(Status.RACE);
        assertThat(outcome.findings().get(0).summary()).startsWith("4 of 8,192").contains("calls all-gather of 4");
    }

    @Test
    void aCallThatNeverEndsIsAHang() {
        Outcome outcome = run(collective("cluster.nodes=2"), Map.of("STANDIN_FAULT", "hang"), Duration.ofSeconds(1));

        assertThat(outcome.status()).isEqualTo(Status.HANG);
        assertThat(outcome.rows().get(0).find(Columns.TIME_US)).isEmpty();
    }

    @Test
    void aFailureHasTheLibrarysWords() {
        NcclEngine engine = new NcclEngine(group, SESSIONS, Map.of(), 1, Duration.ofMinutes(1));

        assertThatThrownBy(() -> engine.evaluate(collective("cluster.nodes=2")))
                .isInstanceOf(HostException.class)
                .hasMessageContaining("invalid usage (STANDIN_DIR is not set)");
    }

    /** On this profile the model has slots in host memory, which are none of the calls' business. */
    @Test
    void aStepsStreamsAndCommunicatorsAllRun() {
        Plan step = SmallPlans.step("cluster.gpus_per_node=1", "cluster.nodes=4");

        Outcome outcome = run(step, Map.of());

        assertThat(outcome.findings()).isEmpty();
        assertThat(outcome.rows().get(0).get(Repeats.CHECKED_BYTES)).isPositive();
        assertThat(outcome.telemetry().counters()).isNotEmpty();
    }

    @Test
    void refusesAPlanThatIsNotMadeOfCalls() {
        assertThatThrownBy(() -> new CallProgram(SmallPlans.example("gin-udma.yaml")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("use --transport efa, verbs");
    }

    @Test
    void readsTheChoiceOfAnOlderRelease() {
        assertThat(LibraryChoice.of("h:1:1 [0] NCCL INFO 1024 Bytes -> Algo 0 proto 1 time 9.1")
                        .cells()
                        .cells())
                .isEqualTo(Map.of("algorithm", "Tree", "protocol", "LL128"));
    }
}
