package io.fabrictwin.model.llm;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.llm.architecture.JsonFields;
import io.fabrictwin.model.llm.architecture.ModelArchitecture;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.StageRule;
import io.fabrictwin.model.llm.tensors.Weight;
import io.fabrictwin.model.ops.Dtype;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The sizes from which a model's compute and traffic follow. Each is a name in its architecture's description, and is
 * worked out only when asked for, so a config need not have the fields that a study does not use.
 */
public final class ModelDimensions {
    /**
     * One decoder layer.
     *
     * @param denseParameters those outside the routed experts
     * @param expertParameters those of all routed experts together
     * @param activeParameters those that one token passes through
     * @param blocks its attention, MLP and Mamba blocks, each of which ends in a sum over the tensor-parallel ranks
     * @param scoreWidth the multiply-adds between one query token and one key token, over all heads; 0 with no softmax attention
     * @param cacheWidth the elements of K and V for one token, over all heads
     * @param cacheHeads the ways in which tensor parallelism can split those
     * @param window the most keys that a query sees; 0 for all
     */
    public record DecoderLayer(
            long denseParameters,
            long expertParameters,
            long activeParameters,
            int blocks,
            long scoreWidth,
            long cacheWidth,
            long cacheHeads,
            long window) {
        public boolean hasExperts() {
            return expertParameters > 0;
        }

        /** For one token that has this many keys before it. */
        public double attentionFlops(double keys) {
            return 2.0 * scoreWidth * (window > 0 ? Math.min((double) window, keys) : keys);
        }

        /** Of the forward pass, for one token that has this many keys before it. */
        public double flops(double keys) {
            return 2.0 * activeParameters + attentionFlops(keys);
        }
    }

    private final ModelArchitecture architecture;
    private final JsonFields config;
    private final Path configFile;
    private final Model text;

    ModelDimensions(ModelArchitecture architecture, JsonFields config, Path configFile) {
        this.architecture = architecture;
        this.config = config;
        this.configFile = configFile;
        text = architecture
                .weights(config, Encoding.plain(Dtype.BF16))
                .without(Weight.ModelPart.MTP)
                .without(Weight.ModelPart.VISION);
    }

    /** The language model in bf16, with neither vision nor MTP. */
    public Model unquantized() {
        return text;
    }

    /** The same, quantized as its checkpoint is. */
    public Model stored() {
        return ModelFiles.quantize(text, config, configFile);
    }

    public int hiddenSize() {
        return size("hidden_size");
    }

    public int vocabulary() {
        return size("vocab_size");
    }

    /** Routed experts in a layer; 0 for a dense model. */
    public int experts() {
        return text.weights().keySet().stream().mapToInt(Weight::experts).max().orElse(0);
    }

    /** The routed experts that each token goes to; 0 for a dense model. */
    public int topK() {
        return experts() == 0 ? 0 : size("top_k");
    }

    public List<DecoderLayer> layers() {
        long[] dense = new long[text.layers()];
        long[] routed = new long[dense.length];
        text.weights().forEach((weight, layers) -> {
            if (weight.stage() == StageRule.BY_LAYER) {
                layers.forEach(layer -> (weight.isExpert() ? routed : dense)[layer] += weight.parameters());
            }
        });
        int experts = Math.max(1, experts());
        int topK = topK();
        return IntStream.range(0, dense.length)
                .mapToObj(layer -> new DecoderLayer(
                        dense[layer],
                        routed[layer],
                        dense[layer] + routed[layer] / experts * topK,
                        (int) architecture.number("blocks", config, layer),
                        attention("score_width", layer),
                        attention("cache_width", layer),
                        attention("cache_heads", layer),
                        attention("window", layer)))
                .toList();
    }

    private long attention(String name, int layer) {
        return architecture.number("attends", config, layer) == 0 ? 0 : architecture.number(name, config, layer);
    }

    private int size(String name) {
        long size = architecture.number(name, config, 0);
        if (size < 1 || size > Integer.MAX_VALUE) {
            throw Origin.of(config.source()).error(name + " comes to " + size + "; use the model's own config.json");
        }
        return (int) size;
    }
}
