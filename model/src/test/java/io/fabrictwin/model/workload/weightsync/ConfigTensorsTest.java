package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTensorsTest {
    /** Of the tiny Llama: two layers of q and o, k and v, and three MLP matrices; then the rest. */
    private static final long PROJECTIONS = 2 * (2 * 256 + 2 * 128 + 3 * 512);

    private static final long HEAD = 64 * 16;
    private static final long OTHERS = HEAD + 5 * 16;
    private static final String FP8_LINEAR =
            "{\"group_0\": {\"targets\": [\"Linear\"], \"weights\": {\"num_bits\": 8, \"type\": \"float\"}}}";

    @TempDir
    Path folder;

    static Stream<Arguments> publishedModels() {
        return Stream.of(
                Arguments.of(
                        "Qwen2.5-0.5B",
                        Config.of("qwen2", 24, 896, 14, 2, 4864, 151936).with("tie_word_embeddings", true),
                        290,
                        494_032_768L,
                        0),
                Arguments.of(
                        "Llama-3.1-8B",
                        Config.of("llama", 32, 4096, 32, 8, 14336, 128256),
                        291,
                        8_030_261_248L,
                        1_004_015_616L),
                Arguments.of(
                        "Qwen3-32B",
                        Config.of("qwen3", 64, 5120, 64, 8, 25600, 151936).with("head_dim", 128),
                        707,
                        32_762_123_264L,
                        4_095_857_664L),
                Arguments.of(
                        "Llama-3.1-70B",
                        Config.of("llama", 80, 8192, 64, 8, 28672, 128256),
                        723,
                        70_553_706_496L,
                        8_820_367_360L),
                Arguments.of(
                        "Mixtral-8x7B",
                        Config.of("mixtral", 32, 4096, 32, 8, 14336, 32000).with("num_local_experts", 8),
                        995,
                        46_702_792_704L,
                        5_838_999_552L),
                Arguments.of("Qwen3-30B-A3B", qwen3Moe(48, 2048, 32, 768), 18_867, 30_532_122_624L, 3_840_292_864L),
                Arguments.of(
                        "Qwen3-235B-A22B", qwen3Moe(94, 4096, 64, 1536), 36_945, 235_093_634_560L, 29_479_808_512L));
    }

    private static Config qwen3Moe(int layers, int hidden, int heads, int width) {
        return Config.of("qwen3_moe", layers, hidden, heads, 4, 3 * hidden, 151936)
                .with("head_dim", 128)
                .with("num_experts", 128)
                .with("moe_intermediate_size", width);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("publishedModels")
    void countsThePublishedModelsToTheDigit(
            String name, Config config, long tensors, long parameters, long perRankAtTp8) {
        SyncStudy study = config.in(folder);
        Model model = study.model();
        assertThat(List.of(model.tensors(), model.parameters(), model.bytes()))
                .containsExactly(tensors, parameters, 2 * parameters);
        SyncStudy eightWays = study.with("workload.inference.tp=8");
        if (perRankAtTp8 == 0) {
            assertThatThrownBy(eightWays::roles).hasMessageContaining("8 does not divide the 14 attention heads");
        } else {
            Shards workers = eightWays.roles().workers();
            assertThat(workers.ranks().mapToLong(workers::bytes)).hasSize(8).containsOnly(2 * perRankAtTp8);
        }
    }

    @Test
    void readsAMistralConfigWithAllThatTransformersSaves() {
        Config nemo = Config.of("mistral", 40, 5120, 32, 8, 14336, 131072)
                .with("architectures", "[\"MistralForCausalLM\"]")
                .with("head_dim", 128)
                .without("torch_dtype")
                .with("dtype", "\"bfloat16\"")
                .with("sliding_window", "null")
                .with("rms_norm_eps", "1e-05")
                .with("time_step_limit", "[0.0, Infinity]")
                .with("rope_parameters", "{\"rope_theta\": 1000000.0, \"rope_type\": \"default\"}");
        assertThat(nemo.in(folder).model().parameters()).isEqualTo(12_247_782_400L);
    }

    @Test
    void addsTheBiasesThatAFamilyAndItsFlagsGive() {
        long plain = parameters(Config.tiny("llama"));
        assertThat(plain).isEqualTo(PROJECTIONS + HEAD + OTHERS);
        assertThat(parameters(Config.tiny("qwen2"))).isEqualTo(plain + 2 * (16 + 8 + 8));
        assertThat(parameters(Config.tiny("llama").with("attention_bias", true)))
                .isEqualTo(plain + 2 * (16 + 8 + 8 + 16));
        assertThat(parameters(Config.tiny("llama").with("mlp_bias", true))).isEqualTo(plain + 2 * (32 + 32 + 16));
        assertThat(parameters(Config.tiny("mistral").with("attention_bias", true)))
                .isEqualTo(plain);
    }

    @Test
    void takesAbsentAndNullFieldsAsTransformersDoes() {
        long ungrouped = parameters(Config.tiny("llama").with("num_key_value_heads", 4));
        assertThat(parameters(Config.tiny("llama").without("num_key_value_heads")))
                .isEqualTo(ungrouped);
        assertThat(parameters(Config.tiny("mistral")
                        .with("num_key_value_heads", "null")
                        .with("head_dim", "null")))
                .isEqualTo(ungrouped);
    }

    @Test
    void keepsAQwen3LayerDenseWhereTheConfigSays() {
        Config config = Config.tiny("qwen3_moe")
                .with("num_hidden_layers", 6)
                .with("num_experts", 4)
                .with("moe_intermediate_size", 8)
                .with("decoder_sparse_step", 2)
                .with("mlp_only_layers", "[3]");
        Map<String, List<Integer>> layers = config.in(folder).roles().stacks().stream()
                .collect(Collectors.toMap(TensorStack::pattern, TensorStack::layers));
        assertThat(layers.get("model.layers.{layer}.mlp.experts.{expert}.up_proj.weight"))
                .containsExactly(1, 5);
        assertThat(layers.get("model.layers.{layer}.mlp.up_proj.weight")).containsExactly(0, 2, 3, 4);
    }

    @ParameterizedTest
    @CsvSource({"float16, fp16, 2", "bfloat16, bf16, 2", "torch.float32, FP32, 4", "float8_e4m3fn, fp8, 1"})
    void takesTheTypeFromTheConfigOrTheStudy(String torch, String ours, int size) {
        long bytes = size * (PROJECTIONS + HEAD + OTHERS);
        assertThat(Config.tiny("llama")
                        .with("torch_dtype", '"' + torch + '"')
                        .in(folder)
                        .model()
                        .bytes())
                .isEqualTo(bytes);
        assertThat(Config.tiny("llama")
                        .without("torch_dtype")
                        .in(folder)
                        .with("workload.dtype=" + ours)
                        .model()
                        .bytes())
                .isEqualTo(bytes);
    }

    @Test
    void quantizesOnlyTheLayersThatAnFp8SchemeCovers() {
        long unscaled = PROJECTIONS + 2 * (HEAD + OTHERS);
        long oneScaleEach = unscaled + 2 * 7 * 4;
        assertThat(quantizedBytes("\"quant_method\": \"fp8\", \"weight_block_size\": [8, 8]"))
                .isEqualTo(unscaled + PROJECTIONS / 64 * 4);
        assertThat(quantizedBytes(
                        "\"quant_method\": \"fbgemm_fp8\", \"modules_to_not_convert\": [\"model.layers.1.mlp\"]"))
                .as("a scale for each row")
                .isEqualTo(unscaled + 3 * 512 + 4 * (2 * (16 + 8 + 8 + 16) + 32 + 32 + 16));
        String compressed = "\"quant_method\": \"compressed-tensors\", \"config_groups\": " + FP8_LINEAR;
        assertThat(quantizedBytes(compressed + ", \"ignore\": [\"lm_head\", \"re:.*[kv]_proj$\"]"))
                .isEqualTo(oneScaleEach + 4 * (128 - 4));
        assertThat(
                        quantizedBytes(
                                "\"quant_method\": \"quark\", \"global_quant_config\": {\"weight\": {\"dtype\": \"fp8_e4m3\"}}"))
                .isEqualTo(oneScaleEach);
        assertThat(quantizedBytes(
                        compressed.replace("8, \"type\": \"float\"", "4, \"strategy\": \"group\", \"group_size\": 8")))
                .as("half a byte each, a 16-bit scale for 8, and the shapes")
                .isEqualTo(unscaled - PROJECTIONS / 2 + PROJECTIONS / 8 * 2 + 2 * 7 * 8);
    }

    @Test
    void readsModelOptFromTheFileBesideTheConfig() throws IOException {
        Path file = folder.resolve("hf_quant_config.json");
        long rest = 2 * (HEAD + OTHERS);
        Files.writeString(file, "{\"quantization\": {\"quant_algo\": \"FP8\", \"exclude_modules\": [\"lm_head\"]}}");
        assertThat(Config.tiny("llama").in(folder).model().bytes()).isEqualTo(PROJECTIONS + 14 * 8 + rest);
        Files.writeString(file, "{\"quantization\": {\"quant_algo\": \"NVFP4\", \"group_size\": 16}}");
        assertThat(Config.tiny("llama").in(folder).model().bytes()).isEqualTo(PROJECTIONS * 9 / 16 + 14 * 8 + rest);
        Files.writeString(file, "{\"quantization\": {\"quant_algo\": \"W4A8_AWQ\"}}");
        assertThatThrownBy(Config.tiny("llama").in(folder)::model)
                .hasMessageContainingAll("hf_quant_config.json", "W4A8_AWQ");
    }

    @Test
    void refusesAnEnginesSliceThatCutsABlockButNeverATrainers() {
        SyncStudy study = qwen3Moe(2, 4096, 64, 1536)
                .with("quantization_config", "{\"quant_method\": \"fp8\", \"weight_block_size\": [128, 128]}")
                .in(folder);
        assertThatThrownBy(study.with("workload.inference.tp=8")::roles)
                .hasMessageContainingAll("= 192 is not divisible by weight quantization block_n = 128", "ep: 8");
        Shards workers = study.with("workload.trainer.tp=8", "workload.inference={tp: 8, ep: 8}")
                .roles()
                .workers();
        assertThat(workers.count()).isEqualTo(8);
    }

    @Test
    void readsAnArchitectureThatTheUserDescribes() throws IOException {
        Files.writeString(folder.resolve("fused.yaml"), """
                extends: llama
                modules:
                  mlp:
                    - {linear: gate_up_proj, shape: [2 * width, hidden_size], split: column, parts: [width, width]}
                    - {linear: down_proj, shape: [hidden_size, width], split: row, bias: layer == 1}
                """);
        SyncStudy study = Config.tiny("new").in(folder).with("workload.architecture=fused.yaml");
        assertThat(study.model().parameters()).isEqualTo(PROJECTIONS + HEAD + OTHERS + 16);
        assertThat(study.with("workload.inference.tp=2").transfersOf("model.layers.0.mlp.gate_up_proj.weight"))
                .contains("0 [48:64, 0:16] to 1 [16:32, 0:16]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            extends: lama                                           | did you mean
            extends: mine.yaml                                      | goes round in a circle
            let: {a: 1}                                             | no module named root
            modules: {root: [{use: root}]}                          | uses itself
            modules: {root: [{use: rot}]}                           | there is no module 'rot'
            modules: {root: [{tensor: t}]}                          | shape is missing
            modules: {root: [{tensor: t, shape: [2], spilt: row}]}  | 'spilt' is not one of
            modules: {root: [{tensor: t, shape: [2 +]}]}            | put a name or a number at its end
            modules: {root: [{tensor: t, shape: [2 / 0]}]}          | divides by zero
            modules: {root: [{tensor: t, shape: [depth]}]}          | depth is missing
            modules: {root: [{tensor: t, shape: [2], split: row}]}  | no dimension 1
            """)
    void saysWhatIsWrongWithADescription(String yaml, String message) throws IOException {
        Files.writeString(folder.resolve("mine.yaml"), yaml);
        assertThatThrownBy(Config.tiny("new").in(folder).with("workload.architecture=mine.yaml")::model)
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesOtherQuantizationsUnlessTheStudyGivesAType() {
        for (String scheme : List.of(
                "{\"quant_method\": \"awq\"}",
                "{\"quant_method\": \"quark\"}",
                "{\"quant_method\": \"compressed-tensors\", \"config_groups\": " + FP8_LINEAR.replace("float", "int")
                        + "}")) {
            SyncStudy study =
                    Config.tiny("llama").with("quantization_config", scheme).in(folder);
            assertThatThrownBy(study::model)
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("not a known quantization", "workload.dtype");
            assertThat(study.with("workload.dtype=bf16").model().bytes()).isEqualTo(2 * (PROJECTIONS + HEAD + OTHERS));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "model_type",
                "torch_dtype",
                "num_hidden_layers",
                "hidden_size",
                "num_attention_heads",
                "num_key_value_heads",
                "intermediate_size",
                "vocab_size",
                "num_local_experts"
            })
    void namesAMissingField(String field) {
        assertThatThrownBy(Config.tiny("mixtral")
                        .with("num_local_experts", 2)
                        .without(field)
                        .in(folder)::model)
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("config.json", field, "is missing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model_type          | "gemma2"                           | workload.sharding
            architectures       | ["LlamaForSequenceClassification"] | do not follow from its config
            hidden_size         | 18                                 | its 4 attention heads do not divide it
            num_key_value_heads | 3                                  | it must divide the 4 attention heads
            vocab_size          | 1.5                                | vocab_size is 1.5, but must be a whole number
            num_hidden_layers   | 2000000000                         | past the limit of 1,000,000 tensors
            tie_word_embeddings | "no"                               | must be true or false
            hidden_size         | 16,                                | config.json:5: not valid JSON
            """)
    void neverGuesses(String field, String json, String message) {
        assertThatThrownBy(Config.tiny("llama").with(field, json).in(folder)::model)
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAConfigAsWindowsSavesIt(String encoding) throws IOException {
        String saved = "\uFEFF" + Config.tiny("llama").json().replace("\n", "\r\n") + "\r\n";
        assertThat(SyncStudy.of(folder.resolve("config.json"), saved.getBytes(encoding))
                        .model()
                        .parameters())
                .isEqualTo(PROJECTIONS + HEAD + OTHERS);
    }

    private long parameters(Config config) {
        return config.in(folder).model().parameters();
    }

    private long quantizedBytes(String fields) {
        return Config.tiny("llama")
                .with("quantization_config", "{" + fields + "}")
                .in(folder)
                .model()
                .bytes();
    }
}
