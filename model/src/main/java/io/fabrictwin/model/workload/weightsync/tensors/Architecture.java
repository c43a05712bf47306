package io.fabrictwin.model.workload.weightsync.tensors;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Origin;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The architectures whose tensors follow from a config.json. */
enum Architecture {
    LLAMA("Llama"),
    MISTRAL("Mistral"),
    MIXTRAL("Mixtral"),
    QWEN2("Qwen2"),
    QWEN3("Qwen3"),
    QWEN3_MOE("Qwen3Moe");

    private final String causalModel;

    Architecture(String family) {
        causalModel = family + "ForCausalLM";
    }

    /** Another class of a known family, such as a reward model, has other tensors and so is not known. */
    static Optional<Architecture> of(JsonFields config) {
        List<String> classes = config.texts("architectures");
        Optional<String> type = config.text("model_type");
        if (classes.isEmpty() && type.isEmpty()) {
            throw Origin.of(config.source()).error("model_type is missing; add it, or use the model's own config.json");
        }
        return Arrays.stream(values())
                .filter(known -> type.map(known.name()::equalsIgnoreCase).orElse(true))
                .filter(known -> classes.isEmpty() || classes.stream().anyMatch(known.causalModel::equalsIgnoreCase))
                .findFirst();
    }

    static BadInputException unknown(JsonFields config) {
        String named = Stream.concat(config.text("model_type").stream(), config.texts("architectures").stream())
                .collect(Collectors.joining(", "));
        return Origin.of(config.source())
                .error(
                        "the tensors of this architecture (" + named
                                + ") do not follow from its config; those of "
                                + Arrays.stream(values())
                                        .map(known -> known.causalModel)
                                        .collect(Collectors.joining(", "))
                                + " do. Point workload.model at its safetensors files and give their splits in workload.sharding");
    }
}
