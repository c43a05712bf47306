package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The plans that every transport must run, and what it must find. */
final class Cases {
    static final Path ROOT = Path.of(System.getProperty("twin.root"));
    static final Duration PATIENT = Duration.ofMinutes(2);
    static final Duration HASTY = Duration.ofSeconds(2);

    private static final String GIN = "gin-udma.yaml cluster.gpus_per_node=1 workload.rounds=2 ";
    private static final String STREAM = "efa-doorbell.yaml policy.empty_put=post workload.ending=empty-put ";
    private static final String COLLECTIVE =
            "collective.yaml cluster.gpus_per_node=1 workload.rounds=2 workload.bytes=100KiB ";
    private static final String SYNC = "weight-sync-check.yaml policy.sync_method=";

    static final List<String> OF_TWO_RANKS = List.of(
            GIN + "workload.bytes=300001",
            GIN
                    + "workload.bytes=40KiB workload.puts=150 workload.contexts=1 workload.completion=counter cluster.nic.send_queue_depth=7",
            STREAM + "workload.puts=40 workload.posting_lanes=2 cluster.nic.max_write=1500",
            STREAM + "policy.posting=proxy workload.puts=400 workload.bytes=16",
            COLLECTIVE + "env.NCCL_ALGO=Ring workload.dtype=bf16",
            SYNC + "shard-pull cluster.gpus_per_node=1 workload.trainer.tp=1 workload.inference.tp=1",
            "programs/flush-rings.ok.yaml",
            "programs/input-held.ok.yaml");

    static final List<String> OF_FOUR_RANKS = List.of(
            GIN + "workload.bytes=64KiB cluster.nodes=4 workload.pattern=all-pairs",
            COLLECTIVE + "cluster.gpus_per_node=2 env.NCCL_ALGO=Tree workload.dtype=fp16",
            COLLECTIVE + "cluster.gpus_per_node=2 workload.op=reduce-scatter workload.dtype=fp8",
            COLLECTIVE + "cluster.gpus_per_node=2 workload.op=all-to-all",
            SYNC + "broadcast",
            SYNC + "pull",
            SYNC + "shard-pull workload.trainer.tp=1 workload.trainer.pp=2");

    private Cases() {}

    static Stream<String> all() {
        return Stream.concat(OF_TWO_RANKS.stream(), OF_FOUR_RANKS.stream());
    }

    /** @param words an example's name, then assignments */
    static Plan plan(String words) {
        String[] parts = (words.contains("policy.poster") ? words : words + " policy.poster=executor").split(" +");
        return Study.load(ROOT.resolve("examples/" + parts[0]))
                .with(Arrays.copyOfRange(parts, 1, parts.length))
                .points()
                .get(0)
                .plan();
    }

    static Plan dropped() {
        return plan(STREAM + "policy.empty_put=drop");
    }

    /** Every byte must be right, and the counts must be the simulator's. */
    static Outcome assertRuns(Engine engine, String words) {
        Plan plan = plan(words);
        Outcome outcome = engine.evaluate(plan);
        assertThat(outcome.findings()).as(words).isEmpty();
        Row row = outcome.rows().get(0);
        Row simulated = new Simulator().evaluate(plan).rows().get(0);
        assertThat(row.get(Columns.TIME_US)).isPositive();
        assertThat(row.get(Repeats.CHECKED_BYTES)).isPositive();
        assertThat(row.get(Columns.WIRE_BYTES)).as(words).isEqualTo(simulated.get(Columns.WIRE_BYTES));
        if (!words.contains("posting_lanes")) {
            assertThat(row.get(Columns.DOORBELLS)).as(words).isEqualTo(simulated.get(Columns.DOORBELLS));
        }
        return outcome;
    }

    static void assertDroppedPutHangs(Engine engine) {
        Outcome outcome = engine.evaluate(dropped());
        assertThat(outcome.status()).isEqualTo(Status.HANG);
        assertThat(outcome.findings().get(0).summary())
                .contains("waits for signal arrived[0] to reach 8", "never rang for 8 WQEs");
    }

    /** EFA's way of posting on another provider: FI_MORE, an endpoint for each queue, and signals put in order by us. */
    static Procedure likeEfa(NicTransport transport) {
        return new Procedure(transport, NicTransport.EFA.traits(), 1, PATIENT, Optional.empty());
    }

    static RankGroup group(int size, List<String> jvmOptions, Map<String, String> environment) {
        return RankGroup.start(size, () -> {
            ProcessBuilder command = NativeRank.command();
            command.command().addAll(command.command().indexOf("-cp"), jvmOptions);
            command.environment().putAll(environment);
            return command;
        });
    }

    /** Runs a tool, and returns what it printed. */
    static String tool(Object... words) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Stream.of(words).map(String::valueOf).toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    static Path compile(String source, Path library) throws IOException, InterruptedException {
        tool(
                "gcc",
                "-shared",
                "-fPIC",
                "-Wall",
                "-Wextra",
                "-Werror",
                ROOT.resolve("native/src/test/cpp/nic/" + source),
                "-o",
                library);
        return library;
    }
}
