package io.fabrictwin.exec.cases;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Checker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the checker proves, the simulator finishes, whatever the hardware's rates. */
class NoFalseHangsTest {
    private static final int STUDIES_A_KIND = 12;
    private static final String TINY_MODEL = """
            {"model_type": "llama", "architectures": ["LlamaForCausalLM"], "hidden_size": 512, "intermediate_size": 2048,
             "num_hidden_layers": 4, "num_attention_heads": 8, "num_key_value_heads": 8, "vocab_size": 4096,
             "torch_dtype": "bfloat16"}""";

    @TempDir
    Path folder;

    private final SplittableRandom random = new SplittableRandom(15);
    private final List<String> settings = new ArrayList<>();

    /** Flows that fill a link exactly were once bound to it by rounding, and then never ended. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "{cluster: {profile: mi300x-roce, nodes: 12, nic: {port_rate: 800Gb/s}},"
                        + " workload: {kind: collective, op: all-reduce, bytes: 256MiB}}",
                "{cluster: {profile: p5en-efa, nodes: 7, interconnect: {rate: 200GB/s}},"
                        + " workload: {kind: collective, op: broadcast}, sweep: {workload.bytes: [64MiB, 256MiB]}}"
            })
    void aLinkThatIsExactlyFullLosesNoFlow(String yaml) {
        for (Point point : Study.parse(yaml, folder.resolve("s.yaml")).points()) {
            assertThat(new Simulator().evaluate(point.plan()).status()).isEqualTo(Status.OK);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ring",
                "tree",
                "chain",
                "exchange",
                "gin-put",
                "put-stream",
                "stream",
                "ping-pong",
                "custom-collective",
                "weight-sync"
            })
    void whatIsProvedFinishesOnRandomHardware(String kind) throws IOException {
        Files.writeString(folder.resolve("config.json"), TINY_MODEL);
        int finished = 0;
        for (int i = 0; i < STUDIES_A_KIND; i++) {
            settings.clear();
            workload(kind);
            rates();
            String yaml = String.join("\n", settings);
            Plan plan =
                    Study.parse(yaml, folder.resolve("s.yaml")).points().get(0).plan();
            if (new Simulator().evaluate(plan).status() == Status.OK) {
                finished++;
            } else {
                assertThat(new Checker().evaluate(plan).status()).as(yaml).isIn(Status.HANG, Status.RACE);
            }
        }
        assertThat(finished).isGreaterThan(STUDIES_A_KIND / 2);
    }

    private void workload(String kind) {
        switch (kind) {
            case "ring", "tree", "chain", "exchange" -> collective(kind);
            case "custom-collective" -> {
                set("cluster.profile", "mi355x-pollara", "mi300x-roce");
                set("cluster.gpus_per_node", 2, 4, 8);
                set("workload.kind", kind);
                set("workload.op", "all-gather", "reduce-scatter", "all-reduce");
                set("workload.bytes", "28KiB", "1MiB");
                set("workload.max_blocks", 1, 3);
                set("workload.rounds", 2);
                set("policy.input_guard", "end-sync", "hold-inputs");
            }
            case "weight-sync" -> {
                set("cluster.profile", "mi355x-pollara", "h100-ib", "p5en-efa");
                set("cluster.nodes", 3);
                set("cluster.gpus_per_node", 4);
                set("workload.kind", kind);
                set("workload.model", "config.json");
                set("workload.placement", "separated");
                set("workload.trainer", "{tp: 4, pp: 2, dp: 1}", "{tp: 2, pp: 2, dp: 2}");
                set("workload.inference", "{tp: 2, replicas: 2}", "{tp: 4, replicas: 1}");
                set("workload.bucket", "8MiB", "1GiB");
                set("policy.sync_method", "broadcast", "pull", "shard-pull");
            }
            default -> puts(kind);
        }
    }

    private void collective(String kind) {
        set("cluster.profile", "mi355x-pollara", "mi300x-roce", "h100-ib", "p5-efa", "p5en-efa");
        set("cluster.nodes", 1, 2, 3, 5, 7);
        set("cluster.gpus_per_node", 2, 4, 8);
        set("workload.kind", "collective");
        set("workload.bytes", "1MiB", "5000004", "32MiB");
        set("env.NCCL_MAX_NCHANNELS", 2, 4, 8);
        switch (kind) {
            case "chain" -> set("workload.op", "broadcast", "reduce");
            case "exchange" -> set("workload.op", "all-to-all", "send-recv");
            default -> set("env.NCCL_ALGO", kind);
        }
    }

    private void puts(String kind) {
        set("cluster.profile", "mi355x-pollara", "h100-ib", "p5-efa", "p5en-efa");
        set("cluster.nodes", 2);
        set("workload.kind", kind);
        set("workload.bytes", "4KiB", "1MiB", 1_000_003);
        set("workload.rounds", 2);
        if (kind.equals("gin-put")) {
            set("workload.pattern", "rail-peer", "ring", "incast", "all-pairs");
            set("workload.contexts", 1, 2, 3);
        }
    }

    /** Round rates, since flows that fill a link exactly are the hard case. */
    private void rates() {
        maybe("cluster.interconnect.rate", "20GB/s", "50GB/s", "100GB/s", "200GB/s");
        maybe("cluster.nic.port_rate", "100Gb/s", "200Gb/s", "800Gb/s");
        maybe("cluster.nic.pipeline_rate", "12GB/s", "25GB/s", "50GB/s");
        maybe("cluster.nic.pcie_rate", "25GB/s", "50GB/s");
        maybe("cluster.gpu.memory_rate", "200GB/s", "600GB/s");
        maybe("cluster.slow.rank", 0, 1);
        maybe("workload.jitter", "5%");
    }

    private void maybe(String key, Object... choices) {
        if (random.nextBoolean()) {
            set(key, choices);
        }
    }

    private void set(String key, Object... choices) {
        settings.add(key + ": " + choices[random.nextInt(choices.length)]);
    }
}
