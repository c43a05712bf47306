package io.fabrictwin.model.workload.weightsync.tensors;

import io.fabrictwin.model.ops.Dtype;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Lists the tensors that a config.json implies, under their Hugging Face names. */
final class ConfigTensors {
    private static final String IN_LAYER = "model.layers." + Tensor.LAYER + ".";

    private final JsonFields config;
    private final Architecture architecture;
    private final Precision precision;
    private final long hidden;
    private final long heads;
    private final long kvHeads;
    private final long headSize;
    private final int experts;
    private final Set<Integer> denseLayers;
    private final List<Tensor> tensors = new ArrayList<>();
    private int layer;
    private int expert;

    private ConfigTensors(JsonFields config, Architecture architecture, Optional<Dtype> dtype) {
        this.config = config;
        this.architecture = architecture;
        hidden = config.positive("hidden_size");
        heads = config.positive("num_attention_heads");
        // Llama's configs from before grouped-query attention lack the field; in any family a null means the same.
        boolean ungrouped = !config.has("num_key_value_heads")
                && (architecture == Architecture.LLAMA || config.names().contains("num_key_value_heads"));
        kvHeads = ungrouped ? heads : config.positive("num_key_value_heads");
        if (heads % kvHeads != 0) {
            throw config.error("num_key_value_heads", "it must divide the " + heads + " attention heads");
        }
        if (!config.has("head_dim") && hidden % heads != 0) {
            throw config.error("hidden_size", "its " + heads + " attention heads do not divide it; add head_dim");
        }
        headSize = config.positive("head_dim", (int) (hidden / heads));
        experts = switch (architecture) {
            case MIXTRAL -> config.positive("num_local_experts");
            case QWEN3_MOE -> config.positive(config.has("num_local_experts") ? "num_local_experts" : "num_experts");
            default -> 0;
        };
        denseLayers = architecture == Architecture.QWEN3_MOE ? Set.copyOf(config.counts("mlp_only_layers")) : Set.of();
        precision = new Precision(config, dtype);
    }

    static Model read(JsonFields config, Optional<Dtype> dtype) {
        Architecture architecture = Architecture.of(config).orElseThrow(() -> Architecture.unknown(config));
        return new ConfigTensors(config, architecture, dtype).model();
    }

    private Model model() {
        int layers = config.positive("num_hidden_layers");
        Model.requireFewEnough(config.source(), layers * (9 + 3L * Math.min(experts, Model.MAX_TENSORS)));
        boolean tied = config.flag("tie_word_embeddings");
        List<Long> embedding = List.of((long) config.positive("vocab_size"), hidden);
        outside(
                "model.embed_tokens.weight",
                Form.of(embedding, precision.plainBytes(), Split.VOCABULARY, 0),
                tied ? Stage.FIRST_AND_LAST : Stage.FIRST);
        outside("model.norm.weight", Form.of(List.of(hidden), precision.plainBytes(), Split.REPLICATED, 0), Stage.LAST);
        if (!tied) {
            outside(
                    "lm_head.weight",
                    Form.of(embedding, precision.headBytes("lm_head", 0), Split.VOCABULARY, 0),
                    Stage.LAST);
        }
        for (layer = 0; layer < layers; layer++) {
            replicated("input_layernorm.weight", hidden);
            attention();
            replicated("post_attention_layernorm.weight", hidden);
            feedForward();
        }
        return Model.of(config.source(), tensors, precision.notes());
    }

    private void attention() {
        boolean qwen3 = architecture == Architecture.QWEN3 || architecture == Architecture.QWEN3_MOE;
        boolean everyBias = (qwen3 || architecture == Architecture.LLAMA) && config.flag("attention_bias");
        boolean qkvBias = everyBias || architecture == Architecture.QWEN2;
        linear("self_attn.q_proj", heads * headSize, hidden, Split.COLUMN, headSize, qkvBias);
        linear("self_attn.k_proj", kvHeads * headSize, hidden, Split.KV_HEADS, headSize, qkvBias);
        linear("self_attn.v_proj", kvHeads * headSize, hidden, Split.KV_HEADS, headSize, qkvBias);
        linear("self_attn.o_proj", hidden, heads * headSize, Split.ROW, headSize, everyBias);
        if (qwen3) {
            replicated("self_attn.q_norm.weight", headSize);
            replicated("self_attn.k_norm.weight", headSize);
        }
    }

    private void feedForward() {
        List<String> usualNames = List.of("gate_proj", "up_proj", "down_proj");
        if (architecture == Architecture.MIXTRAL) {
            mixture("block_sparse_moe.", List.of("w1", "w3", "w2"), config.positive("intermediate_size"));
        } else if (experts > 0
                && !denseLayers.contains(layer)
                && (layer + 1) % config.positive("decoder_sparse_step", 1) == 0) {
            mixture("mlp.", usualNames, config.positive("moe_intermediate_size"));
        } else {
            boolean bias = architecture == Architecture.LLAMA && config.flag("mlp_bias");
            mlp("mlp.", usualNames, config.positive("intermediate_size"), bias);
        }
    }

    private void mixture(String block, List<String> names, long width) {
        int routerBytes = precision.headBytes(IN_LAYER + block + "gate", layer);
        inLayer(block + "gate.weight", Form.of(List.of((long) experts, hidden), routerBytes, Split.REPLICATED, 0));
        for (expert = 0; expert < experts; expert++) {
            mlp(block + "experts." + Tensor.EXPERT + ".", names, width, false);
        }
        expert = 0;
    }

    /** {@code names} are those of the gate, up and down projections. */
    private void mlp(String block, List<String> names, long width, boolean bias) {
        linear(block + names.get(0), width, hidden, Split.COLUMN, 0, bias);
        linear(block + names.get(1), width, hidden, Split.COLUMN, 0, bias);
        linear(block + names.get(2), hidden, width, Split.ROW, 0, bias);
    }

    private void linear(String module, long out, long in, Split split, long head, boolean bias) {
        int elementBytes = precision.projectionBytes(IN_LAYER + module, layer, expert);
        inLayer(module + ".weight", Form.of(List.of(out, in), elementBytes, split, head));
        if (bias && split == Split.ROW) {
            // It is added once, after the ranks' partial sums.
            replicated(module + ".bias", out);
        } else if (bias) {
            inLayer(module + ".bias", Form.of(List.of(out), precision.plainBytes(), split, head));
        }
    }

    private void replicated(String name, long length) {
        inLayer(name, Form.of(List.of(length), precision.plainBytes(), Split.REPLICATED, 0));
    }

    private void inLayer(String name, Form form) {
        tensors.add(new Tensor(IN_LAYER + name, layer, expert, form, Stage.BY_LAYER));
    }

    private void outside(String name, Form form, Stage stage) {
        tensors.add(new Tensor(name, 0, 0, form, stage));
    }
}
