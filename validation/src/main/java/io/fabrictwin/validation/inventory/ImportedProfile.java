package io.fabrictwin.validation.inventory;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.HeapGuard;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.validation.fit.ProfileFile;
import io.fabrictwin.validation.predict.EvidenceYaml;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A profile made from topology files and debug logs: the nearest built-in one, with what the files state laid over it.
 *
 * @param values what differs from the base, or confirms it
 * @param unstated what matters to a time and no file says, with the value that stands in for it
 */
public record ImportedProfile(
        String base, List<Value> values, List<Value> unstated, List<String> notes, List<String> warnings) {
    /** The first line of a saved one. */
    public static final String MARK = "# Made by twin import.";

    public record Value(String key, String text, Basis basis, String source) {}

    /** Whether a file's text is a topology, and not a log or a table. */
    public static boolean isTopology(String text) {
        return text.stripLeading().startsWith("<");
    }

    /** @param base the built-in profile to start from; null for the nearest */
    public static ImportedProfile read(List<Path> files, @Nullable String base) {
        Inventory inventory = new Inventory();
        Map<Path, String> logs = new LinkedHashMap<>();
        // A topology describes the host, and a log only the part of it that a job used, so topologies come first.
        for (Path file : files) {
            int limit = file.toString().toLowerCase(Locale.ROOT).endsWith(".xml")
                    ? TopologyXml.MOST_BYTES
                    : Limits.DATA_BYTES;
            String text = HeapGuard.reading(file, () -> TextFiles.read(file, limit));
            if (text.isBlank()) {
                throw Origin.of(file.toString()).error("the file is empty; write it again, or leave it out");
            }
            if (isTopology(text)) {
                TopologyXml.read(text, file, inventory);
            } else {
                logs.put(file, text);
            }
        }
        logs.forEach((file, text) -> DebugLog.read(text, file, inventory));
        return new ProfileAssembler(inventory, base, files).assemble();
    }

    public String yaml() {
        StringBuilder yaml = new StringBuilder(MARK + "\nformat_version: " + Version.FORMAT + "\n");
        yaml.append("description: " + EvidenceYaml.quoted(base + ", with what the imported files state") + "\n");
        yaml.append("extends: " + base + "\n");
        values.forEach(value ->
                yaml.append(value.key + ": " + ProfileFile.value(value.text, value.basis, value.source) + "\n"));
        yaml.append("# The files do not say these, nor the assumed values above. Correct any that you know.\n");
        unstated.stream()
                .filter(value -> !values.contains(value))
                .forEach(value -> yaml.append("# " + value.key + ": " + value.text + "\n"));
        return yaml.toString();
    }
}
