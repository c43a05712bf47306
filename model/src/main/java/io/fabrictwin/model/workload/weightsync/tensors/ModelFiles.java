package io.fabrictwin.model.workload.weightsync.tensors;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.ops.Dtype;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads the model that a study names. */
public final class ModelFiles {
    public static final Key<String> MODEL = Key.of(
            "workload.model",
            Types.PATH,
            "A Hugging Face `config.json`; or, with `workload.sharding`, a safetensors file or index; or their folder.");
    public static final Key<Dtype> DTYPE = Key.of(
            "workload.dtype",
            dtypeByEitherName(),
            "The type in which every floating-point tensor is held and sent. By default, what the model's files say.");
    public static final Key<Node> SHARDING = Key.of(
            "workload.sharding",
            Types.tree(ValueType.Shape.LIST, "list of rules"),
            "How tensors read from safetensors headers are split: `{match, split, head_size, parts, stage}`. The first match wins.");
    public static final List<Key<?>> KEYS = List.of(MODEL, DTYPE, SHARDING);

    private ModelFiles() {}

    public static Model read(Settings settings) {
        Path path = settings.path(MODEL);
        Optional<Dtype> dtype = settings.find(DTYPE);
        Optional<List<ShardingRule>> rules = settings.find(SHARDING).map(list -> list.items(SHARDING.name()).stream()
                .map(ShardingRule::of)
                .toList());
        if (!Files.exists(path)) {
            throw settings.error(
                    MODEL, path + ": no such file; give the path of a downloaded config.json, relative to the study");
        }
        boolean folder = Files.isDirectory(path);
        Path config = folder ? path.resolve("config.json") : path;
        boolean headers = SafetensorsTensors.isNamedBy(path);
        if (rules.isEmpty() && !headers) {
            return ConfigTensors.read(JsonFields.read(config), dtype);
        }
        return SafetensorsTensors.read(
                headers || folder ? path : path.resolveSibling("."),
                rules.orElse(List.of()),
                settings.originOf(SHARDING),
                dtype);
    }

    private static ValueType<Dtype> dtypeByEitherName() {
        ValueType<Dtype> ours = Types.choice(Dtype.class);
        return new ValueType<>(
                ours.shape(),
                ours.description(),
                ours.choices(),
                (node, what) -> Precision.named(node.scalar(what))
                        .orElseGet(() -> ours.reader().apply(node, what)),
                ours.writer());
    }
}
