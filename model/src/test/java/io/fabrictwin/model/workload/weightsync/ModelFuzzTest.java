package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.plan.Plan;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A damaged file gives a plan or a message that names a file, and never another exception. */
class ModelFuzzTest {
    private static final List<String> VALUES = List.of(
            "0",
            "-1",
            "1",
            "3",
            "7",
            "64",
            "4096",
            "2147483647",
            "99999999999999999999",
            "1.5",
            "1e400",
            "NaN",
            "null",
            "true",
            "\"\"",
            "\"16\"",
            "\"qwen3\"",
            "[]",
            "[-1]",
            "[[0]]",
            "{}",
            "{\"quant_method\": \"fp8\", \"ignore\": [\"re:(\"]}",
            "{\"quant_method\": \"compressed-tensors\", \"config_groups\": {\"a\": 1}}");
    private static final Pattern VALUE = Pattern.compile("(?<=[:\\[, ])(\\d+|true|\"[\\w.]+\"(?!:))");
    private static final List<String> METHODS = List.of("broadcast", "pull", "shard-pull", "push");

    @TempDir
    Path folder;

    @Test
    void survivesDamagedConfigs() {
        String json = Config.tiny("qwen3_moe")
                .with("num_experts", 2)
                .with("moe_intermediate_size", 8)
                .with("head_dim", 4)
                .with("mlp_only_layers", "[0]")
                .with("tie_word_embeddings", true)
                .with("quantization_config", "{\"quant_method\": \"fp8\"}")
                .json();
        fuzz(random -> SyncStudy.of(
                folder.resolve("config.json"), flip(replace(json, random).getBytes(StandardCharsets.UTF_8), random)));
    }

    @Test
    void survivesDamagedHeaders() {
        fuzz(random -> SyncStudy.of(
                        folder.resolve("m.safetensors"),
                        flip(SafetensorsTest.file(replace(SafetensorsTest.FIRST, random)), random))
                .with(SafetensorsTest.RULES));
    }

    private static void fuzz(Function<Random, SyncStudy> damaged) {
        int refused = 0;
        int tries = 400;
        Random random = new Random(1);
        for (int i = 0; i < tries; i++) {
            try {
                Plan plan = damaged.apply(random)
                        .with(
                                "policy.sync_method=" + METHODS.get(i % METHODS.size()),
                                "workload.trainer.fsdp=2",
                                "workload.inference.tp=2")
                        .plan();
                assertThat(plan.lanes(0)).isNotEmpty();
                assertThat(plan.lanes(3)).isNotEmpty();
            } catch (BadInputException e) {
                assertThat(e.getMessage()).as("try %d", i).containsAnyOf("config.json", "m.safetensors", "workload.");
                refused++;
            }
        }
        assertThat(refused).isBetween(tries / 10, tries - tries / 20);
    }

    private static String replace(String json, Random random) {
        List<MatchResult> values = VALUE.matcher(json).results().toList();
        MatchResult victim = values.get(random.nextInt(values.size()));
        return json.substring(0, victim.start())
                + VALUES.get(random.nextInt(VALUES.size()))
                + json.substring(victim.end());
    }

    private static byte[] flip(byte[] bytes, Random random) {
        if (random.nextInt(5) == 0) {
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        }
        return random.nextInt(10) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
    }
}
