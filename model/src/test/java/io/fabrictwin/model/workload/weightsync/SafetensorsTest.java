package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.llm.tensors.Model;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SafetensorsTest {
    static final String RULES =
            "workload.sharding=[{match: '*.qkv.weight', split: kv-heads, head_size: 2, parts: [8, 2, 2]},"
                    + " {match: '*.gate_up.weight', split: column, parts: [2, 2]}, {match: '*.down.weight', split: row},"
                    + " {match: 'embed.weight', split: vocabulary, stage: first-and-last}, {match: '*.scale', split: replicated}]";
    static final String FIRST = entry("embed.weight", "BF16", 100, 4) + "," + layer(0);

    @TempDir
    Path folder;

    static byte[] file(String entries) {
        byte[] header = ("{\"__metadata__\":{\"format\":\"pt\"}," + entries + "}  ").getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(8 + header.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(header.length)
                .put(header)
                .array();
    }

    static String entry(String name, String dtype, long... shape) {
        return "\"%s\":{\"dtype\":\"%s\",\"shape\":%s,\"data_offsets\":[0,0]}"
                .formatted(name, dtype, Arrays.toString(shape));
    }

    private static String layer(int layer) {
        String in = "h." + layer + ".";
        return String.join(
                ",",
                entry(in + "qkv.weight", "BF16", 12, 4),
                entry(in + "gate_up.weight", "F8_E4M3", 4, 4),
                entry(in + "gate_up.scale", "F32"),
                entry(in + "experts.0.down.weight", "BF16", 4, 2, 3),
                entry(in + "experts.1.down.weight", "BF16", 4, 2, 3));
    }

    private SyncStudy oneFile() {
        return SyncStudy.of(folder.resolve("model.safetensors"), file(FIRST + "," + layer(1)))
                .with(RULES);
    }

    @Test
    void readsNamesShapesAndTypesFromAHeader() {
        Model model = oneFile().model();
        assertThat(model.tensors()).isEqualTo(11);
        assertThat(model.parameters()).isEqualTo(400 + 2 * (48 + 16 + 1 + 48));
        assertThat(model.bytes()).isEqualTo(800 + 2 * (96 + 16 + 4 + 96));
        assertThat(oneFile().with("workload.dtype=fp32").model().bytes()).isEqualTo(4 * model.parameters());
    }

    @Test
    void readsAFolderOrOnlyTheFilesThatItsIndexNames() throws IOException {
        long bytes = oneFile().model().bytes();
        Path shards = Files.createDirectory(folder.resolve("shards"));
        Files.write(shards.resolve("a.safetensors"), file(FIRST));
        Files.write(shards.resolve("b.safetensors"), file(layer(1)));
        assertThat(SyncStudy.of(shards).with(RULES).model().bytes()).isEqualTo(bytes);

        Files.write(shards.resolve("consolidated.safetensors"), file(FIRST));
        assertThatThrownBy(SyncStudy.of(shards).with(RULES)::model).hasMessageContaining("embed.weight is also in");

        Path index = Files.writeString(
                shards.resolve("model.safetensors.index.json"),
                "{\"weight_map\": {\"x\": \"a.safetensors\", \"y\": \"b.safetensors\"}}");
        assertThat(SyncStudy.of(shards).with(RULES).model().bytes()).isEqualTo(bytes);
        assertThat(SyncStudy.of(index).with(RULES).model().bytes()).isEqualTo(bytes);
    }

    /** vllm-gguf-plugin's loaders once gave every rank the first slice. The byte counts were right. */
    @Test
    void givesEachRankItsOwnRowsOfEachFusedPart() {
        SyncStudy study = oneFile().with("workload.inference.tp=2");
        assertThat(study.transfersOf("h.0.gate_up.weight"))
                .containsExactlyInAnyOrder(
                        "0 [0:1, 0:4] to 0 [0:1, 0:4]",
                        "0 [2:3, 0:4] to 0 [1:2, 0:4]",
                        "0 [1:2, 0:4] to 1 [0:1, 0:4]",
                        "0 [3:4, 0:4] to 1 [1:2, 0:4]");
        assertThat(study.transfersOf("h.1.qkv.weight"))
                .contains(
                        "0 [4:8, 0:4] to 1 [0:4, 0:4]",
                        "0 [8:10, 0:4] to 1 [4:6, 0:4]",
                        "0 [10:12, 0:4] to 1 [6:8, 0:4]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "broadcast | {fsdp: 5}",
                "pull | {tp: 2, pp: 2, ep: 2}",
                "shard-pull | {fsdp: 3}",
                "shard-pull | {tp: 2, pp: 2, dp: 2, ep: 2}"
            })
    void movesFusedScalarAndThreeDimensionalTensors(String method, String trainer) {
        SyncRun.assertDelivers(
                oneFile()
                        .with(
                                "policy.sync_method=" + method,
                                "workload.trainer=" + trainer,
                                "workload.inference.tp=2",
                                "workload.bucket=100",
                                "cluster.gpus_per_node=2"),
                1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            []                                               | no rule matches embed.weight, of shape [100, 4]
            [{match: '*'}]                                   | needs both match and split
            [{match: '*', split: row, heads: 2}]             | has no field 'heads'
            [{match: '*', split: kv-heads}]                  | add head_size
            [{match: '*', split: row}]                       | h.0.gate_up.scale, of shape []: it has no dimension 1
            [{match: '*', split: column, parts: [40, 40]}]   | the parts add up to 80 rows; make them 100
            [{match: '*', split: column, head_size: 3}]      | head_size 3 does not divide 100
            """)
    void refusesRulesThatDoNotFit(String rules, String message) {
        assertThatThrownBy(oneFile().with("workload.sharding=" + rules)::model)
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void asksForTheStageOfATensorOutsideTheLayers() {
        assertThatThrownBy(oneFile()
                        .with("workload.sharding=[{match: '*', split: replicated}]", "workload.trainer.pp=2")::roles)
                .hasMessageContaining("embed.weight is in no layer");
    }

    @Test
    void recognisesAGitLfsPointer() {
        byte[] pointer = "version 1\noid sha256:00\nsize 988097824\n".getBytes(StandardCharsets.UTF_8);
        assertThatThrownBy(SyncStudy.of(folder.resolve("model.safetensors"), pointer)
                        .with(RULES)::model)
                .hasMessageContaining("Git LFS pointer");
    }
}
