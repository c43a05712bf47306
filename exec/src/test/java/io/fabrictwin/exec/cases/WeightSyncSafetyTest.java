package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Checker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Weight sync under the checker, and the faults that people have hit in it. */
class WeightSyncSafetyTest {
    private static final Study TINY = Study.load(Cli.example("weight-sync-check.yaml"));

    @TempDir
    Path folder;

    private static Outcome outcome(Engine engine, Study study, String arm) {
        return study.onlyArms(List.of(arm)).points().get(0).evaluate(engine).outcome();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mi355x-pollara | 2 | separated  | {tp: 2}               | {tp: 2}
            mi355x-pollara | 3 | separated  | {tp: 2, pp: 2, dp: 2} | {tp: 4, replicas: 2}
            p5-efa         | 2 | separated  | {tp: 1, fsdp: 5}      | {tp: 2, replicas: 3}
            h100-ib        | 4 | collocated | {tp: 2, pp: 2}        | {tp: 4, replicas: 3}
            ascend-roce    | 2 | collocated | {tp: 4, dp: 2}        | {tp: 1, pp: 2, replicas: 2}
            """)
    void onlyATrainerThatUpdatesEarlyRaces(
            String profile, int perNode, String placement, String trainer, String inference) {
        Study study = TINY.with(
                "cluster.profile=" + profile,
                "cluster.nodes=6",
                "cluster.gpus_per_node=" + perNode,
                "workload.placement=" + placement,
                "workload.trainer=" + trainer,
                "workload.inference=" + inference,
                "policy.gather=[per-bucket, whole-model]");
        assertThat(study.points()).hasSize(16);
        for (Point point : study.points()) {
            assertThat(point.evaluate(new Checker()).outcome().status())
                    .as(point.label())
                    .isEqualTo(point.arm().endsWith("-early") ? Status.RACE : Status.OK);
        }
    }

    @ParameterizedTest
    @CsvSource({"sender, none", "receiver, none", "sender, host"})
    void convertingAndStagingAreSafeInEveryMethod(String converter, String staging) {
        Study study = TINY.with(
                "workload.trainer.dtype=fp32",
                "policy.convert=" + converter,
                "policy.staging=" + staging,
                "cluster.nic.visibility=after-flush");
        for (String arm : List.of("broadcast", "push")) {
            assertThat(outcome(new Checker(), study, arm).findings()).as(arm).isEmpty();
        }
        for (String arm : List.of("pull", "shard-pull")) {
            assertThat(outcome(new Checker(), study.with("cluster.nic.visibility=on-completion"), arm)
                            .findings())
                    .as(arm)
                    .isEmpty();
        }
    }

    @Test
    void theRaceNamesTheUpdateAndThePull() {
        assertThat(outcome(new Checker(), TINY, "shard-pull-early")
                        .findings()
                        .get(0)
                        .summary())
                .contains("training writes", "trainer weights", "NIC gets");
    }

    /** SkyRL once planned its buckets while the tensors reported no bytes, so that all of them fell into one. */
    @Test
    void bucketsOfTrueSizesFitWhereOneBucketForAllDoesNot() throws IOException {
        Study study = withTensors("[{match: '*', split: replicated}]", "[16384, 32768]", "a", "b", "c", "d")
                .with(
                        "workload.trainer={tp: 1, optimizer_state: 0}",
                        "workload.inference.tp=1",
                        "cluster.gpu.memory=6GiB",
                        "workload.bucket=1GiB");
        Outcome right = outcome(new Simulator(), study, "broadcast");
        assertThat(right.status()).isEqualTo(Status.OK);
        assertThat(right.rows().get(0).get(Columns.PEAK_MEMORY_BYTES))
                .as("the weights, a bucket and the library's slots")
                .isCloseTo((4 + 1) * Size.GIB, withinPercentage(5));

        Outcome faulty = outcome(new Simulator(), study.with("workload.bucket=4GiB"), "broadcast");
        assertThat(faulty.status()).isEqualTo(Status.OUT_OF_MEMORY);
        assertThat(faulty.findings().get(0).summary()).contains("rank 0 ", "gathered bucket (4 GiB)");
    }

    @Test
    void anEvenSplitOfOneKvHeadIsRefusedAndSharingItIsSafe() throws IOException {
        assertThatThrownBy(() -> outcome(
                        new Checker(),
                        withTensors("[{match: k, split: column, head_size: 2}]", "[2, 4]", "k"),
                        "shard-pull"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("2 does not divide the 1 attention heads");
        Outcome shared = outcome(
                new Checker(), withTensors("[{match: k, split: kv-heads, head_size: 2}]", "[2, 4]", "k"), "shard-pull");
        assertThat(shared.status()).isEqualTo(Status.OK);
        assertThat(shared.rows().get(0).get(Columns.DELIVERED_BYTES))
                .as("both rows to both ranks")
                .isEqualTo(2 * 16);
    }

    @ParameterizedTest
    @ValueSource(strings = {"broadcast", "pull", "shard-pull"})
    void thePartsOfAFusedTensorDoNotCollide(String arm) throws IOException {
        assertThat(outcome(
                                new Checker(),
                                withTensors("[{match: '*', split: column, parts: [2, 2]}]", "[4, 4]", "gate_up"),
                                arm)
                        .status())
                .isEqualTo(Status.OK);
    }

    private Study withTensors(String rules, String shape, String... names) throws IOException {
        byte[] header = Stream.of(names)
                .map(name -> "\"" + name + "\": {\"dtype\": \"BF16\", \"shape\": " + shape + "}")
                .collect(Collectors.joining(", ", "{", "}"))
                .getBytes(StandardCharsets.UTF_8);
        Path file = Files.write(
                folder.resolve("model.safetensors"),
                ByteBuffer.allocate(8 + header.length)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putLong(header.length)
                        .put(header)
                        .array());
        return TINY.with("workload.model=" + file, "workload.sharding=" + rules);
    }
}
