package io.fabrictwin.model.llm.architecture;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.HeapGuard;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.model.units.Numbers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A JSON object as Python writes it, whose errors name the file and the field. A null field counts as absent. */
public record JsonFields(String source, JsonNode object) {
    private static final String TEXT_CONFIG = "text_config";
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    public static JsonFields read(Path file) {
        return HeapGuard.reading(file, () -> parse(TextFiles.read(file, Limits.DATA_BYTES), file.toString()));
    }

    public static JsonFields parse(String text, String source) {
        try {
            JsonNode root = JSON.readTree(text);
            if (!root.isObject()) {
                throw Origin.of(source).error("this is not a JSON object; use the model's own file, unedited");
            }
            return new JsonFields(source, root);
        } catch (StreamConstraintsException e) {
            throw new BadInputException(source + ": " + pastLimit(e) + "; use the model's own file, unedited", e);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String problem = String.valueOf(e.getOriginalMessage())
                    .replaceAll(" \\(code [^)]*\\)", "")
                    .split(": |\n| \\(start| \\(for", 2)[0];
            throw new BadInputException(
                    new Origin(source, at == null ? 0 : at.getLineNr()) + ": not valid JSON (" + problem
                            + "), which allows no comments or trailing commas; use the model's own file, unedited",
                    e);
        }
    }

    /** Which of the parser's limits on depth and length a file is past, without the name of its setting. */
    public static String pastLimit(StreamConstraintsException fault) {
        return "the JSON is past a limit (" + fault.getOriginalMessage().replaceFirst(", from `[^`]*`", "") + ")";
    }

    public boolean has(String field) {
        return object.hasNonNull(field);
    }

    public List<String> names() {
        return object.properties().stream().map(Map.Entry::getKey).toList();
    }

    public JsonFields child(String field) {
        if (!object.path(field).isObject()) {
            throw error(field, "must be an object");
        }
        return new JsonFields(source, object.path(field));
    }

    public Optional<String> text(String field) {
        return has(field) ? Optional.of(object.path(field).asText().strip()) : Optional.empty();
    }

    /** The object with a field of the language model: a multimodal config keeps most of them in {@code text_config}. */
    public JsonFields textOwner(String field) {
        return object.path(TEXT_CONFIG).has(field) && (object.path(TEXT_CONFIG).hasNonNull(field) || !has(field))
                ? child(TEXT_CONFIG)
                : this;
    }

    JsonFields empty() {
        return new JsonFields(source, JSON.createObjectNode());
    }

    int count(String field) {
        return whole(field, required(field), 0);
    }

    public int positive(String field) {
        return whole(field, required(field), 1);
    }

    private JsonNode required(String field) {
        if (!has(field)) {
            throw Origin.of(source)
                    .error(field + (object.has(field) ? " is null; give a number," : " is missing; add it,")
                            + " or use the model's own config.json");
        }
        return object.path(field);
    }

    public boolean flag(String field) {
        if (has(field) && !object.path(field).isBoolean()) {
            throw error(field, "must be true or false");
        }
        return object.path(field).asBoolean();
    }

    public List<String> texts(String field) {
        return items(field).map(JsonNode::asText).toList();
    }

    public List<Integer> counts(String field) {
        return items(field).map(item -> whole(field, item, 0)).toList();
    }

    private Stream<JsonNode> items(String field) {
        if (has(field) && !object.path(field).isArray()) {
            throw error(field, "must be a list");
        }
        return object.path(field).valueStream();
    }

    private int whole(String field, JsonNode value, int least) {
        if (!value.canConvertToExactIntegral() || !value.canConvertToInt() || value.asInt() < least) {
            throw error(
                    field,
                    "must be a whole number from " + least + " to " + Numbers.grouped(Integer.MAX_VALUE)
                            + (value.isTextual() ? ", without quotes" : ""));
        }
        return value.asInt();
    }

    public BadInputException error(String field, String problem) {
        String value = object.has(field) ? object.path(field).toString() : "missing";
        return Origin.of(source)
                .error(field + " is " + (value.length() > 60 ? value.substring(0, 60) + "…" : value) + ", but "
                        + problem);
    }
}
