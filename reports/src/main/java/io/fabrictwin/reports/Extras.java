package io.fabrictwin.reports;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.reports.analysis.Exploration;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a report has besides its runs, and the files that keep it beside a run.json. */
record Extras(
        List<Run> baseline,

        @Nullable Exploration exploration,
        @Nullable Run sensitivity,
        @Nullable Run proof) {
    static final Extras NONE = new Extras(List.of(), null, null, null);

    private static final String SENSITIVITY = "sensitivity.json";
    private static final String PROOF = "verdicts.json";
    private static final String BASELINE = "baseline.json";
    private static final String BASELINE_TABLE = "baseline.csv";
    private static final String SEARCH = "exploration.json";

    /** An exploration without its run. */
    record Search(
            int formatVersion,
            String minimized,
            List<Exploration.Lever> levers,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> tuning) {}

    static Extras read(Path folder, Run run) {

        Path search = folder.resolve(SEARCH);
        return new Extras(
                Stream.ofNullable(readRun(folder.resolve(BASELINE))).toList(),
                Files.exists(search) ? exploration(search, run) : null,
                readRun(folder.resolve(SENSITIVITY)),
                readRun(folder.resolve(PROOF)));
    }

    static @Nullable Run readRun(Path file) {
        return Files.exists(file) ? RunJson.read(file) : null;
    }

    static void writeRun(@Nullable Run run, Path file) throws IOException {
        if (run != null) {
            try (Writer out = Files.newBufferedWriter(file)) {
                RunJson.write(run, out);
            }
        }
    }

    void write(Path folder) throws IOException {
        writeRun(sensitivity, folder.resolve(SENSITIVITY));
        writeRun(proof, folder.resolve(PROOF));
        if (!baseline.isEmpty()) {
            writeRun(baseline.get(0), folder.resolve(BASELINE));
            try (Writer out = Files.newBufferedWriter(folder.resolve(BASELINE_TABLE))) {
                ResultsCsv.write(baseline.get(0), out);
            }
        }
        if (exploration != null) {
            json().writerWithDefaultPrettyPrinter()
                    .writeValue(
                            folder.resolve(SEARCH).toFile(),
                            new Search(
                                    Version.FORMAT,
                                    exploration.minimized(),
                                    exploration.levers(),
                                    exploration.tuning()));
        }
    }

    /** These, with the other's in the gaps. */
    Extras or(Extras other) {
        return new Extras(
                baseline.isEmpty() ? other.baseline : baseline,
                exploration == null ? other.exploration : exploration,
                sensitivity == null ? other.sensitivity : sensitivity,
                proof == null ? other.proof : proof);
    }

    private static Exploration exploration(Path file, Run run) {
        try {
            JsonNode tree = json().readTree(TextFiles.read(file, Limits.DATA_BYTES));
            Version.requireReadable(file.toString(), tree.path("format_version").asLong(1));
            Search search = json().treeToValue(tree, Search.class);
            if (search != null) {
                return new Exploration(run, search.minimized(), search.levers(), search.tuning());
            }
        } catch (JacksonException e) {
            throw new BadInputException(file + ": this file is damaged; run explore again", e);
        }
        throw new BadInputException(file + ": this file is empty; run explore again");
    }

    private static ObjectMapper json() {
        return new ObjectMapper()
                .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);
    }
}
