package io.fabrictwin.model.workload.weightsync.tensors;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Dtype;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The element size of each tensor of a config: one type throughout, or fp8 in the projections that it quantizes. */
final class Precision {
    private static final Map<String, Dtype> TORCH_NAMES = Map.of(
            "bfloat16", Dtype.BF16,
            "float16", Dtype.FP16,
            "half", Dtype.FP16,
            "float32", Dtype.FP32,
            "float", Dtype.FP32,
            "float8_e4m3fn", Dtype.FP8,
            "float8_e4m3fnuz", Dtype.FP8,
            "float8_e5m2", Dtype.FP8,
            "float8_e5m2fnuz", Dtype.FP8);
    private static final String QUANTIZATION = "quantization_config";

    private final Dtype dtype;
    private final boolean fp8Projections;
    private final Set<String> unquantized = new HashSet<>();

    Precision(JsonFields config, Optional<Dtype> chosen) {
        dtype = chosen.orElseGet(() -> stated(config));
        fp8Projections = chosen.isEmpty() && config.has(QUANTIZATION);
        if (fp8Projections) {
            JsonFields quantization = config.child(QUANTIZATION);
            String method = quantization.text("quant_method").orElse("unnamed");
            if (!method.equalsIgnoreCase("fp8") && !method.equalsIgnoreCase("fbgemm_fp8")) {
                throw Origin.of(config.source())
                        .error(QUANTIZATION + ": the tensors of the method '" + method
                                + "' do not follow from the config; set workload.dtype to sync them all in one type, or point"
                                + " workload.model at the safetensors files and give workload.sharding");
            }
            unquantized.addAll(quantization.texts("modules_to_not_convert"));
            unquantized.addAll(quantization.texts("ignored_layers"));
        }
    }

    /** Reads our names for the types and PyTorch's, with or without {@code torch.} in front. */
    static Optional<Dtype> named(String text) {
        String name = text.toLowerCase(Locale.ROOT).replaceFirst("^torch\\.", "");
        return Arrays.stream(Dtype.values())
                .filter(dtype -> Types.word(dtype).equals(name))
                .findFirst()
                .or(() -> Optional.ofNullable(TORCH_NAMES.get(name)));
    }

    private static Dtype stated(JsonFields config) {
        String field = config.has("dtype") ? "dtype" : "torch_dtype";
        String mend = "set workload.dtype to bf16, fp16, fp32 or fp8";
        String name = config.text(field)
                .orElseThrow(() -> Origin.of(config.source()).error("torch_dtype (or dtype) is missing; " + mend));
        return named(name).orElseThrow(() -> config.error(field, "that is no known type; " + mend));
    }

    int plainBytes() {
        return dtype.bytes();
    }

    /** For the weight of a linear layer, such as {@code model.layers.{layer}.mlp.up_proj}. */
    int projectionBytes(String module, int layer, int expert) {
        if (!fp8Projections) {
            return plainBytes();
        }
        // An exemption names any run of the module's dotted parts.
        List<String> parts = List.of(Tensor.name(module, String.valueOf(layer), String.valueOf(expert))
                .split("\\."));
        for (int from = 0; from < parts.size(); from++) {
            for (int to = from + 1; to <= parts.size(); to++) {
                if (unquantized.contains(String.join(".", parts.subList(from, to)))) {
                    return plainBytes();
                }
            }
        }
        return Dtype.FP8.bytes();
    }

    List<String> notes() {
        return fp8Projections
                ? List.of("The config's " + QUANTIZATION + " makes the projections fp8 and leaves the rest "
                        + Types.word(dtype) + ". Scales are not counted; workload.dtype gives every tensor one type.")
                : List.of();
    }
}
