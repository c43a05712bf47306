package io.fabrictwin.model.llm;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.llm.tensors.Weight;
import io.fabrictwin.model.ops.Dtype;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The type in which a trainer or an engine holds a model. The quantized ones cover linear layers, and leave the rest. */
public enum WeightType {
    CHECKPOINT,
    BF16,
    FP16,
    FP32,
    /** The checkpoint's own FP8 if it has one, and else blocks of 128 by 128. */
    FP8,
    NVFP4,
    /** Of routed experts only. */
    MXFP4,
    /** In groups of 32. */
    INT4;

    /** Also reads PyTorch's names. */
    public static final ValueType<WeightType> TYPE =
            orTorchName(Types.choice(WeightType.class), dtype -> valueOf(dtype.name()));

    private static final int FP8_BLOCK = 128;

    /** Reads our names for the types and PyTorch's, with or without {@code torch.} in front. */
    static Optional<Dtype> dtypeNamed(String text) {
        return switch (text.toLowerCase(Locale.ROOT).replaceFirst("^torch\\.", "")) {
            case "bf16", "bfloat16" -> Optional.of(Dtype.BF16);
            case "fp16", "float16", "half" -> Optional.of(Dtype.FP16);
            case "fp32", "float32", "float" -> Optional.of(Dtype.FP32);
            case "fp8", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz" -> Optional.of(Dtype.FP8);
            default -> Optional.empty();
        };
    }

    static <T> ValueType<T> orTorchName(ValueType<T> ours, Function<Dtype, T> convert) {
        return new ValueType<>(
                ours.shape(),
                ours.description(),
                ours.choices(),
                (node, what) -> dtypeNamed(node.scalar(what)).map(convert).orElseGet(() -> ours.reader()
                        .apply(node, what)),
                ours.writer());
    }

    /** @param stored the model as its checkpoint has it, which is asked for only if this type depends on that */
    Model apply(Model unquantized, Supplier<Model> stored) {
        return switch (this) {
            case CHECKPOINT -> stored.get();
            case BF16, FP16, FP32 -> unquantized.encoded((weight, layer) -> Encoding.plain(Dtype.valueOf(name())));
            case FP8 -> quantize(stored.get(), Encoding.fp8("_scale_inv", FP8_BLOCK, FP8_BLOCK));
            case NVFP4 -> quantize(stored.get(), Quantization.modelOptNvfp4(16));
            case MXFP4 -> quantize(stored.get(), Encoding.MXFP4);
            case INT4 -> quantize(stored.get(), Encoding.packedIntegers(4, 32));
        };
    }

    private Model quantize(Model stored, Encoding quantized) {
        if (stored.types().contains(name())) {
            return stored;
        }
        return stored.encoded((weight, layer) -> covers(weight) ? quantized : Encoding.plain(Dtype.BF16));
    }

    private boolean covers(Weight weight) {
        return weight.usage() == Weight.WeightUse.LINEAR
                && weight.section() != Weight.ModelPart.VISION
                && (this != MXFP4 || weight.isExpert());
    }
}
