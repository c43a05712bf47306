package io.fabrictwin.model.result;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads and writes run.json, and the single points that a sweep keeps as it goes. */
public final class RunJson {
    public static final String FILE = "run.json";

    /** With more points, their timelines would put the file past what {@link #read} takes. */
    private static final int MOST_WITH_TIMELINES = 500;

    private static final int MOST_WITH_TELEMETRY = 2000;

    /** So would more pairs of ranks than these, at a hundred bytes each. */
    private static final int MOST_PAIRS = 1_000_000;

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .build();

    private RunJson() {}

    /** Leaves the counters to {@link TelemetryCsv}. */
    public static void write(Run run, Writer out) throws IOException {
        int points = run.points().size();
        boolean fewPairs = points <= MOST_WITH_TELEMETRY
                && run.points().stream()
                                .mapToLong(point ->
                                        point.outcome().telemetry().traffic().size())
                                .sum()
                        <= MOST_PAIRS;
        MAPPER.writerWithDefaultPrettyPrinter()
                .writeValue(
                        out, run.withTelemetry(point -> stored(point.outcome().telemetry(), points, fewPairs)));
    }

    private static Telemetry stored(Telemetry whole, int points, boolean fewPairs) {
        Telemetry telemetry = points > MOST_WITH_TELEMETRY ? Telemetry.NONE : whole.withCounters(List.of());
        Telemetry shorter = points > MOST_WITH_TIMELINES ? telemetry.withoutTimeline() : telemetry;
        return fewPairs ? shorter : shorter.withoutTraffic();
    }

    /** @param path a results folder, or its run.json */
    public static Run read(Path path) {
        Path file = Files.isDirectory(path) ? path.resolve(FILE) : path;
        try {
            JsonNode tree = MAPPER.readTree(TextFiles.read(file, Limits.DATA_BYTES));
            for (String key : List.of("format_version", "format", "version")) {
                if (tree.path(key).isIntegralNumber()) {
                    Version.requireReadable(file.toString(), tree.path(key).asLong());
                }
            }
            if (!tree.isObject()) {
                throw new BadInputException(
                        file + ": this is not the record of a run; name a folder that the twin wrote");
            }
            Run run = MAPPER.treeToValue(tree, Run.class);
            Path counters = file.resolveSibling(TelemetryCsv.FILE);
            // A report can do without counters that are too many to read.
            return Files.exists(counters) && counters.toFile().length() <= Limits.DATA_BYTES
                    ? TelemetryCsv.restore(run, counters)
                    : run;
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
            throw new BadInputException(
                    new Origin(file.toString(), line)
                            + ": this record of a run is damaged or cut short; run the study again",
                    e);
        }
    }

    /** On one line. */
    public static String toText(PointResult point) {
        try {
            return MAPPER.writeValueAsString(point);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty for text that was cut short. */
    public static Optional<PointResult> toPoint(String text) {
        try {
            return Optional.ofNullable(MAPPER.readValue(text, PointResult.class));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }
}
