package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.sim.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The timing and memory of weight sync, against closed forms. */
class WeightSyncTest {
    private static final Column<Double> TRAINER_STALL = Column.number("trainer_stall_us");
    private static final Column<Double> WORKER_STALL = Column.number("worker_stall_us");
    private static final Column<Long> WASTED = Column.count("wasted_bytes");

    private static final long LLAMA_70B = 141_107_412_992L;
    /** A quarter of all but the 161 norms, which every rank holds. */
    private static final long SHARD_70B = (LLAMA_70B + 3 * 161 * 8192 * 2) / 4;

    private static final long QWEN_SMALL = 988_065_536L;
    private static final int QWEN_TENSORS = 290;

    /** Payload bytes in a microsecond. */
    private static final double POLLARA_PORT = 50e3 * 4096 / (4096 + 82);

    private static final double IDEAL_PORT = 50e3;

    private static final Study LARGE = Study.load(Cli.example("weight-sync.yaml"));
    private static final Study HUGE = Study.load(Cli.example("weight-sync-235b.yaml"));

    /** From one trainer to one worker. */
    private static final Study IDEAL = Study.parse("""
            cluster: {profile: ideal, nodes: 40}
            workload: {kind: weight-sync, model: models/qwen2.5-0.5b.json, bucket: 256MiB}
            arms:
              broadcast: {policy.sync_method: broadcast}
              pull: {policy.sync_method: pull}
              shard-pull: {policy.sync_method: shard-pull}
              push: {policy.sync_method: push}
            """, Cli.example("ideal.yaml"));

    private static Outcome outcome(Study study, String arm, String... changes) {
        return study.onlyArms(List.of(arm))
                .with(changes)
                .points()
                .get(0)
                .evaluate(new Simulator())
                .outcome();
    }

    private static Row row(Study study, String arm, String... changes) {
        Outcome outcome = outcome(study, arm, changes);
        assertThat(outcome.findings()).isEmpty();
        return outcome.rows().get(0);
    }

    private static double time(String arm, String... changes) {
        return row(IDEAL, arm, changes).get(Columns.TIME_US);
    }

    @Test
    void broadcastDeliversTheWholeModelToEachWorkerThroughOnePort() {
        Row row = row(LARGE, "broadcast");
        assertThat(row.get(Columns.MODEL_BYTES)).isEqualTo(LLAMA_70B);
        assertThat(row.get(Columns.DELIVERED_BYTES)).isEqualTo(16 * LLAMA_70B);
        assertThat(row.get(WASTED)).isEqualTo(16 * (LLAMA_70B - SHARD_70B));
        assertThat(row.get(Columns.TIME_US) * POLLARA_PORT / LLAMA_70B).isBetween(1.0, 1.1);
        assertThat(row.get(TRAINER_STALL)).isCloseTo(row.get(WORKER_STALL), withinPercentage(0.1));
    }

    @Test
    void pullLosesBecauseEachOfTwoSendersServesSixteenWorkers() {
        Row row = row(LARGE, "pull");
        assertThat(row.get(Columns.DELIVERED_BYTES)).isEqualTo(16 * LLAMA_70B);
        assertThat(row.get(Columns.TIME_US) * POLLARA_PORT / (8 * LLAMA_70B)).isBetween(1.0, 1.02);
        assertThat(row.get(TRAINER_STALL)).isLessThan(row.get(WORKER_STALL));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{tp: 8, pp: 2, dp: 2}", "{tp: 2, pp: 3, dp: 5}", "{tp: 1, pp: 1, dp: 1, fsdp: 27}"})
    void shardPullDeliversOnlyShardsAtThePortsRate(String trainer) {
        Row row = row(LARGE, "shard-pull", "workload.trainer=" + trainer);
        assertThat(row.get(Columns.DELIVERED_BYTES))
                .isEqualTo(row.get(Columns.WIRE_BYTES))
                .isEqualTo(16 * SHARD_70B);
        assertThat(row.get(WASTED)).isZero();
        assertThat(row.get(Columns.BOTTLENECK)).isEqualTo("port");
        assertThat(row.get(Columns.TIME_US) * POLLARA_PORT / SHARD_70B).isBetween(1.0, 1.1);
    }

    @Test
    void qwen235bReaches128WorkersAtThePortsRate() {
        Row row = row(HUGE, "shard-pull");
        assertThat(row.get(Columns.RANKS)).isEqualTo(256 + 128);
        assertThat(row.get(Columns.DELIVERED_BYTES)).isEqualTo(128 * 2 * 29_479_808_512L);
        assertThat(row.get(Columns.TIME_US) * POLLARA_PORT / (2 * 29_479_808_512L))
                .isBetween(1.0, 1.1);
    }

    @Test
    void qwen235bDoesNotFitWholeOnRank0() {
        Outcome outcome = outcome(HUGE, "whole-model");
        assertThat(outcome.status()).isEqualTo(Status.OUT_OF_MEMORY);
        assertThat(outcome.findings().get(0).summary())
                .contains("rank 0 ", "gathered model (437.9 GiB)", "optimizer state", "trainer weights");
    }

    @ParameterizedTest
    @CsvSource({"broadcast, 1", "pull, 4", "shard-pull, 4", "push, 4"})
    void onlyABroadcastIsForwarded(String arm, int copiesFromTheTrainer) {
        Row row = row(IDEAL, arm, "workload.inference.replicas=4");
        assertThat(row.get(Columns.BOUND_US))
                .isCloseTo(copiesFromTheTrainer * QWEN_SMALL / IDEAL_PORT, withinPercentage(1e-3));
        assertThat(row.get(Columns.TIME_US) / row.get(Columns.BOUND_US)).isBetween(1.0, 1.02);
    }

    @Test
    void pullWinsWhereStagesOutnumberWorkers() {
        String[] layout = {"workload.trainer.pp=2", "workload.bucket=16MiB", "cluster.weight_sync.call_latency=100us"};
        assertThat(time("pull", layout)).isLessThan(0.85 * time("broadcast", layout));
    }

    @Test
    void pullHidesTheTrimThatBroadcastWaitsFor() {
        String[] slowMemory = {"cluster.gpu.memory_rate=400GB/s", "workload.bucket=16MiB"};
        // A gather and a trim each read and write the model once.
        double copies = 4 * QWEN_SMALL / 400e3;
        assertThat(time("broadcast", slowMemory)).isCloseTo(QWEN_SMALL / IDEAL_PORT + copies, withinPercentage(2));
        assertThat(time("pull", slowMemory)).isLessThan(QWEN_SMALL / IDEAL_PORT + copies / 2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"separated | {tp: 2, pp: 2}", "collocated | {fsdp: 16}"})
    void runningEachCallAsOneFlowIsCloseToSimulatingEveryOp(String placement, String trainer) {
        Point point = IDEAL.onlyArms(List.of("broadcast"))
                .with(
                        "workload.placement=" + placement,
                        "workload.bucket=4MiB",
                        "workload.trainer=" + trainer,
                        "workload.inference={tp: 2, replicas: 4}")
                .points()
                .get(0);
        Row quick = point.evaluate(new Simulator()).rows().get(0);
        Row exact = point.evaluate(new Simulator(false)).rows().get(0);
        assertThat(quick.get(Columns.FIDELITY)).contains("alike-calls");
        assertThat(quick.get(Columns.TIME_US)).isCloseTo(exact.get(Columns.TIME_US), withinPercentage(2));
        assertThat(quick.get(Columns.WIRE_BYTES)).isCloseTo(exact.get(Columns.WIRE_BYTES), withinPercentage(0.01));
    }

    @Test
    void aSlowerLibrarySlowsTheBroadcast() {
        Study small = Study.load(Cli.example("weight-sync-small.yaml"));
        assertThat(row(small, "broadcast", "cluster.collectives.network_efficiency=0.1")
                        .get(Columns.TIME_US))
                .isGreaterThan(2 * row(small, "broadcast").get(Columns.TIME_US));
    }

    @Test
    void aBroadcastWaitsForTheConverterAndTheLoader() {
        String[] costs = {"cluster.weight_sync.convert_cost=1ms", "cluster.weight_sync.sglang.load_cost=2ms"};
        assertThat(time("broadcast", costs) - time("broadcast"))
                .isCloseTo(QWEN_TENSORS * 3000.0, withinPercentage(0.1));
        assertThat(time("push", costs)).isEqualTo(time("push"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"broadcast", "pull", "shard-pull", "push"})
    void theConverterDecidesWhichTypeTravels(String arm) {
        Study quantized = IDEAL.with("workload.inference.dtype=fp8");
        Row bySender = row(quantized, arm);
        Row byReceiver = row(quantized, arm, "policy.convert=receiver");
        // Of 357,826,560 parameters in linear layers, each block of 128 × 128 has one scale.
        long fp8 = QWEN_SMALL - 357_826_560 + 357_826_560 / (128 * 128) * 4;
        assertThat(bySender.get(Columns.DELIVERED_BYTES)).isEqualTo(fp8);
        assertThat(bySender.get(Columns.TIME_US)).isCloseTo(fp8 / IDEAL_PORT, withinPercentage(2));
        assertThat(byReceiver.get(Columns.TIME_US)).isCloseTo(QWEN_SMALL / IDEAL_PORT, withinPercentage(2));
    }

    @Test
    void stagingCopiesEachShardAcrossPcieFirst() {
        assertThat(time("push", "policy.staging=host", "cluster.gpu.pcie_rate=100GB/s") - time("push"))
                .isCloseTo(QWEN_SMALL / 100e3, withinPercentage(1));
    }

    @Test
    void aGroupSetUpForEachSyncCostsOnlyTheBroadcast() {
        String[] setup = {"policy.group=per-sync", "cluster.weight_sync.group_setup=30ms"};
        assertThat(time("broadcast", setup) - time("broadcast")).isCloseTo(30_000, withinPercentage(0.1));
        assertThat(time("pull", setup)).isEqualTo(time("pull"));
    }

    @Test
    void referencesAndRegistrationsEachCostTheirOwnTime() {
        String[] fetched = {"policy.references=per-sync", "cluster.weight_sync.nixl.reference_latency=10ms"};
        String[] registered = {"policy.registration=per-reference", "cluster.weight_sync.nixl.register_cost=10ms"};
        for (String arm : List.of("pull", "shard-pull")) {
            assertThat(time(arm, fetched)).isCloseTo(QWEN_TENSORS * 10e3, withinPercentage(1));
        }
        assertThat(time("shard-pull", registered))
                .as("at both ends")
                .isCloseTo(2 * QWEN_TENSORS * 10e3, withinPercentage(1));
    }

    @Test
    void raysTransportsAreSetsOfThoseCosts() {
        assertThat(time("shard-pull", "policy.sync_transport=nixl"))
                .isEqualTo(time("shard-pull", "policy.references=per-sync", "policy.registration=per-reference"));
        assertThat(time(
                        "shard-pull",
                        "policy.sync_transport=nixl",
                        "policy.references=kept",
                        "policy.registration=beforehand"))
                .isEqualTo(time("shard-pull"));
        assertThat(row(IDEAL, "shard-pull", "cluster.profile=ascend-roce").get(Columns.BACKEND))
                .isEqualTo("yr");
    }

    @Test
    void readingRowByRowPostsOnceForEachRowOfAStridedSlice() {
        String[] changes = {"policy.strided_reads=row-by-row", "cluster.host.post_cost=10us", "workload.trainer.tp=2"};
        // Two halves of o_proj and of down_proj, in 24 layers, have 896 rows each.
        assertThat(time("shard-pull", changes)).isCloseTo(2 * 2 * 24 * 896 * 10.0, withinPercentage(2));
    }

    @Test
    void aSnapshotTradesMemoryForTheTrainersStall() {
        Row waiting = row(IDEAL, "shard-pull");
        Row copying = row(IDEAL, "shard-pull", "policy.weight_guard=snapshot");
        assertThat(waiting.get(TRAINER_STALL)).isGreaterThan(waiting.get(WORKER_STALL));
        assertThat(copying.get(TRAINER_STALL)).isLessThan(copying.get(WORKER_STALL) / 100);
        assertThat(copying.get(Columns.PEAK_MEMORY_BYTES) - waiting.get(Columns.PEAK_MEMORY_BYTES))
                .isEqualTo(QWEN_SMALL);
    }

    @Test
    void collocatedRolesShareMemoryAndPayGlooForEachBucket() {
        Study shared = IDEAL.with(
                "workload.placement=collocated", "workload.inference.kv_cache=3GiB", "workload.inference.weights=2GiB");
        long resident = QWEN_SMALL + 12 * QWEN_SMALL / 2 + 5 * Size.GIB;
        assertThat(row(shared, "shard-pull").get(Columns.PEAK_MEMORY_BYTES)).isEqualTo(resident);
        Row tensorByTensor = row(shared, "broadcast", "workload.bucket=1", "cluster.weight_sync.gloo_latency=1ms");
        assertThat(tensorByTensor.get(Columns.TIME_US)).isCloseTo(QWEN_TENSORS * 1000.0, withinPercentage(0.1));
        assertThat(tensorByTensor.get(Columns.WIRE_BYTES)).isZero();
        assertThat(outcome(shared, "shard-pull", "cluster.gpu.memory=" + (resident - 1))
                        .findings()
                        .get(0)
                        .summary())
                .contains("rank 0 ", "KV cache (3 GiB)");
    }

    @Test
    void theCommandWritesTransfersThatAddUpToWhatIsDelivered(@TempDir Path out) {
        Cli.run("simulate", Cli.example("weight-sync-small.yaml"), "--arm", "shard-pull", "--out", out)
                .exited(0);
        List<Map<String, String>> transfers = Cli.table(out.resolve("transfers.csv"));
        assertThat(transfers.get(0))
                .containsKeys(
                        "tensor", "source_rank", "destination_rank", "slice", "source_slice", "destination_slice");
        assertThat(transfers.stream().map(row -> row.get("tensor")).distinct()).hasSize(QWEN_TENSORS);
        assertThat(Cli.table(out.resolve("results.csv")).get(0))
                .containsEntry(
                        "delivered_bytes",
                        String.valueOf(transfers.stream()
                                .mapToLong(row -> Long.parseLong(row.get("bytes")))
                                .sum()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "workload.inference.tp=7 | 7 does not divide the 64 attention heads",
                "cluster.nodes=5 | need 48 GPUs, but 5 nodes of 8 have 40"
            })
    void theCommandRefusesALayoutThatCannotWork(String change, String message, @TempDir Path out) {
        assertThat(Cli.run("simulate", Cli.example("weight-sync.yaml"), "--set", change, "--out", out)
                        .exited(2)
                        .err())
                .contains(message);
    }
}
