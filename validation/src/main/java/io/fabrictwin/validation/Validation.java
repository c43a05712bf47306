package io.fabrictwin.validation;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.validation.compare.Comparison;
import io.fabrictwin.validation.fit.CalibrationSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code validate} and {@code calibrate} add to a run: the content of validation.json. */
public record Validation(
        int formatVersion, Comparison comparison, @Nullable CalibrationSummary calibration) {
    public static final String FILE = "validation.json";

    private static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .build();

    public static Validation of(Comparison comparison, @Nullable CalibrationSummary calibration) {
        return new Validation(Version.FORMAT, comparison, calibration);
    }

    /** From an output folder; empty if another command wrote it. */
    public static Optional<Validation> read(Path folder) {
        Path file = folder.resolve(FILE);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            var tree = JSON.readTree(TextFiles.read(file, Limits.DATA_BYTES));
            Version.requireReadable(file.toString(), tree.path("format_version").asLong(1));
            // The first release held out only single rows, and did not say so.
            if (tree.path("calibration") instanceof ObjectNode calibration) {
                calibration.putIfAbsent("logs_held_out", IntNode.valueOf(0));
            }
            return Optional.ofNullable(JSON.treeToValue(tree, Validation.class));
        } catch (JacksonException e) {
            throw new BadInputException(file + ": this file is damaged; run validate or calibrate again", e);
        }
    }

    public void write(Path folder) throws IOException {
        JSON.writerWithDefaultPrettyPrinter().writeValue(folder.resolve(FILE).toFile(), this);
    }
}
