package io.fabrictwin.model.workload.weightsync;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** A config.json, field by field. Values are JSON. */
record Config(Map<String, String> fields) {
    static Config of(String type, int layers, int hidden, int heads, int kvHeads, int intermediate, int vocabulary) {
        return new Config(Map.of())
                .with("model_type", '"' + type + '"')
                .with("torch_dtype", "\"bfloat16\"")
                .with("num_hidden_layers", layers)
                .with("hidden_size", hidden)
                .with("num_attention_heads", heads)
                .with("num_key_value_heads", kvHeads)
                .with("intermediate_size", intermediate)
                .with("vocab_size", vocabulary);
    }

    static Config tiny(String type) {
        return of(type, 2, 16, 4, 2, 32, 64);
    }

    Config with(String field, Object json) {
        Map<String, String> more = new LinkedHashMap<>(fields);
        more.put(field, json.toString());
        return new Config(more);
    }

    Config without(String field) {
        Map<String, String> fewer = new LinkedHashMap<>(fields);
        fewer.remove(field);
        return new Config(fewer);
    }

    String json() {
        return fields.entrySet().stream()
                .map(field -> "  \"" + field.getKey() + "\": " + field.getValue())
                .collect(Collectors.joining(",\n", "{\n", "\n}\n"));
    }

    SyncStudy in(Path folder) {
        return SyncStudy.of(folder.resolve("config.json"), json().getBytes(StandardCharsets.UTF_8));
    }
}
