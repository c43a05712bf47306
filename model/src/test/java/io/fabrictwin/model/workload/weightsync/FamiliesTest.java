package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fabrictwin.model.llm.ModelDimensions;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.Weight;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** Every built-in family: its published size, and a small model of it carried over by transfers.csv. */
class FamiliesTest {
    /** The fields of every family at once, small. Each description reads its own. */
    private static final String SMALL = """
            num_hidden_layers: 5, hidden_size: 32, num_attention_heads: 4, num_key_value_heads: 2, head_dim: 8,
            intermediate_size: 96, intermediate_size_mlp: 64, moe_intermediate_size: 32, vocab_size: 70, dtype: bfloat16,
            num_local_experts: 6, num_experts: 6, n_routed_experts: 6, n_shared_experts: 1, first_k_dense_replace: 1,
            shared_expert_intermediate_size: 32, moe_shared_expert_intermediate_size: 32, interleave_moe_layer_step: 2,
            q_lora_rank: 12, kv_lora_rank: 8, qk_nope_head_dim: 4, qk_rope_head_dim: 4, v_head_dim: 4, index_n_heads: 2,
            index_head_dim: 6, num_nextn_predict_layers: 1, mtp_num_hidden_layers: 1, linear_num_key_heads: 2,
            linear_num_value_heads: 4, linear_key_head_dim: 8, linear_value_head_dim: 8, linear_conv_kernel_dim: 2,
            hybrid_override_pattern: M*E-M, mamba_num_heads: 16, mamba_head_dim: 2, n_groups: 2, ssm_state_size: 8,
            conv_kernel: 2, sliding_window_pattern: 3, global_head_dim: 16, num_global_key_value_heads: 1,
            attention_k_eq_v: true, enable_moe_block: true, num_experts_per_tok: 2, top_k_experts: 2,
            vision_config: {depth: 2, num_hidden_layers: 2, hidden_size: 16, intermediate_size: 16, num_heads: 2, head_dim: 8,
              num_attention_heads: 2, num_key_value_heads: 2, out_hidden_size: 32, patch_size: 2, image_size: 4, num_channels: 3,
              temporal_patch_size: 2, spatial_merge_size: 2, num_position_embeddings: 4, position_embedding_size: 4,
              deepstack_visual_indexes: [1], vision_output_dim: 16, projector_input_dim: 16, projector_output_dim: 16}
            """;

    private static final String BLOCKS_OF_8 = "{quant_method: fp8, weight_block_size: [8, 8]}";
    private static final List<String> TYPES = List.of(
            "llama",
            "llama4",
            "mixtral",
            "qwen2_5_vl",
            "qwen3_moe",
            "qwen3_next",
            "qwen3_vl",
            "qwen3_vl_moe",
            "qwen3_5",
            "qwen3_5_moe",
            "deepseek_v3",
            "glm4_moe",
            "glm_moe_dsa",
            "gpt_oss",
            "gemma3",
            "gemma4",
            "mimo",
            "minimax_m2",
            "nemotron_h");

    @TempDir
    Path folder;

    /** Writes YAML's short form of the fields as a config.json. */
    private SyncStudy study(String fields) {
        Object parsed = new Yaml().load("{" + fields + "}");
        return SyncStudy.of(
                folder.resolve("config.json"),
                new JsonMapper().valueToTree(parsed).toString().getBytes(StandardCharsets.UTF_8));
    }

    private SyncStudy small(String type) {
        String quantization = type.equals("gpt_oss") ? "{quant_method: mxfp4}" : BLOCKS_OF_8;
        return study(SMALL + ", model_type: " + type + ", quantization_config: " + quantization)
                .with("workload.mtp=true");
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = "published-sizes.csv", delimiter = '|', numLinesToSkip = 1)
    void countsThePublishedModels(String name, long parameters, long mtp, long bytes, String fields) {
        SyncStudy study = study(fields);
        assertThat(study.model().parameters()).isEqualTo(parameters);
        Model whole = study.with("workload.mtp=true").model();
        assertThat(whole.parameters()).isEqualTo(parameters + mtp);
        assertThat(whole.bytes()).isCloseTo(bytes, withinPercentage(0.1));
    }

    static Stream<Arguments> familiesAndTrainers() {
        return TYPES.stream().flatMap(type -> Stream.of(
                        "{tp: 2, pp: 2, dp: 3, stage_layers: [4, 1]}",
                        "{tp: 2, fsdp: 3, pp: 2, stage_layers: [1, 2, 0, 2]}",
                        "{fsdp: 12}")
                .map(trainer -> Arguments.of(type, trainer)));
    }

    @ParameterizedTest(name = "{0} from {1}")
    @MethodSource("familiesAndTrainers")
    void transfersRebuildEachWorkersShard(String type, String trainer) {
        SyncStudy study =
                small(type).with("workload.trainer=" + trainer, "workload.inference={tp: 2, pp: 2, replicas: 2}");
        ArrayReplay.assertRebuilds(study);
        if (study.model().weights().keySet().stream().anyMatch(Weight::isExpert)) {
            ArrayReplay.assertRebuilds(
                    study.with("workload.trainer.ep=3", "workload.inference={ep: 4, redundant_experts: 10}"));
        }
    }

    @ParameterizedTest
    @CsvSource({"gpt_oss, broadcast", "llama4, pull", "deepseek_v3, broadcast", "nemotron_h, shard-pull"})
    void everyMethodCarriesScalesAndStackedExperts(String type, String method) {
        SyncRun.assertDelivers(
                small(type)
                        .with(
                                "policy.sync_method=" + method,
                                "cluster.gpus_per_node=4",
                                "workload.bucket=20000",
                                "workload.trainer={tp: 2, fsdp: 3, ep: 3, pp: 2, stage_layers: [1, 2, 1, 1]}",
                                "workload.inference={tp: 2, replicas: 2, ep: 4, redundant_experts: 10}"),
                1);
    }

    @Test
    void roundsMxfp4SlicesUpToWholeGroups() {
        assertThat(small("gpt_oss")
                        .with("workload.inference.tp=2")
                        .transfersOf("model.layers.0.mlp.experts.down_proj_scales"))
                .containsExactly(
                        "0 [0:6, 0:32, 0:2] to 0 [0:6, 0:32, 0:2]", "0 [0:6, 0:32, 2:3] to 1 [0:6, 0:32, 0:1]");
    }

    static List<String> types() {
        return TYPES;
    }

    @ParameterizedTest
    @MethodSource("types")
    void headersBesideAConfigNeedNoRules(String type) {
        SyncStudy config = small(type).with("workload.inference.tp=2");
        Model model = config.model();
        SyncStudy headers = SyncStudy.of(folder.resolve("model.safetensors"), header(model))
                .with("workload.mtp=true", "workload.inference.tp=2");
        assertThat(headers.model().parameters()).isEqualTo(model.parameters());
        assertThat(headers.model().bytes()).isEqualTo(model.bytes());
        assertThat(headers.roles().workers().totalBytes())
                .isEqualTo(config.roles().workers().totalBytes());
    }

    @Test
    void headersAloneShowPackedValuesAndStackedExperts() throws IOException {
        Model model = small("gpt_oss").model();
        Files.delete(folder.resolve("config.json"));
        Roles roles = SyncStudy.of(folder.resolve("model.safetensors"), header(model))
                .with("workload.sharding=[{match: '*', split: replicated}]", "workload.inference={replicas: 2, ep: 2}")
                .roles();
        assertThat(roles.model().parameters()).isEqualTo(model.parameters());
        assertThat(roles.workers().bytes(roles.workers().first())).isLessThan(model.bytes());
    }

    @Test
    void givesTheDimensionsOfEachLayer() {
        ModelDimensions model = small("nemotron_h").dimensions();
        assertThat(List.of(model.hiddenSize(), model.experts(), model.topK())).containsExactly(32, 6, 2);
        assertThat(model.layers())
                .extracting(ModelDimensions.DecoderLayer::scoreWidth)
                .containsExactly(0L, 64L, 0L, 0L, 0L);
        // A norm, the router, the shared expert and two of six routed ones, each of two matrices.
        assertThat(model.layers().get(2).activeParameters()).isEqualTo(32 + 6 * 32 + 3 * 2 * 32 * 32);
    }

    private static byte[] header(Model model) {
        List<String> entries = new ArrayList<>();
        ArrayReplay.forEachTensor(model, (name, weight, array, layer, expert) -> {
            boolean mxfp4 = weight.encoding().isMxfp4();
            List<Long> shape = new ArrayList<>(ArrayReplay.storedShape(weight, array));
            shape.addAll(weight.shape().stream().skip(2).toList());
            if (array.suffix().equals("_blocks")) {
                shape.add(16L);
            }
            String dtype = mxfp4 ? "U8" : List.of("F8_E4M3", "BF16", "F32").get((int) array.elementBytes() / 2);
            entries.add(SafetensorsTest.entry(
                    name, dtype, shape.stream().mapToLong(Long::longValue).toArray()));
        });
        return SafetensorsTest.file(String.join(",", entries));
    }
}
