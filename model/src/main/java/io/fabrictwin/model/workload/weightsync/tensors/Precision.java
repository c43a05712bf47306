package io.fabrictwin.model.workload.weightsync.tensors;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Dtype;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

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
    private final Dtype dtype;
    private final Optional<Fp8Scheme> fp8;

    Precision(JsonFields config, Optional<Dtype> chosen) {
        dtype = chosen.orElseGet(() -> stated(config));
        fp8 = chosen.isEmpty() && config.has(Fp8Scheme.FIELD)
                ? Optional.of(Fp8Scheme.of(config.child(Fp8Scheme.FIELD)))
                : Optional.empty();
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
        boolean quantized = fp8.isPresent()
                && !fp8.get().exempts(Tensor.name(module, String.valueOf(layer), String.valueOf(expert)));
        return quantized ? Dtype.FP8.bytes() : plainBytes();
    }

    /** For the output head and the routers, which only some methods quantize. */
    int headBytes(String module, int layer) {
        return fp8.filter(Fp8Scheme::everyLinear).isPresent() ? projectionBytes(module, layer, 0) : plainBytes();
    }

    List<String> notes() {
        return fp8.isPresent()
                ? List.of("The config's " + Fp8Scheme.FIELD
                        + " makes the linear layers that it covers fp8, and leaves the rest " + Types.word(dtype)
                        + ". Scales are not counted; workload.dtype gives every tensor one type.")
                : List.of();
    }
}
