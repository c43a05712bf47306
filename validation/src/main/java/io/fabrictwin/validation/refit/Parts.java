package io.fabrictwin.validation.refit;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.YamlReader;
import io.fabrictwin.model.study.Profiles;
import io.fabrictwin.validation.predict.Evidence;
import io.fabrictwin.validation.predict.EvidenceYaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The text of a built-in profile's parts, edited line by line so that their comments and order stay. */
final class Parts {
    static final List<String> NAMES = List.of("hardware", "nic", "gin", "collectives", "kernels", "weight-sync", "moe");

    private final String profile;
    private final Map<String, String> original = new LinkedHashMap<>();
    private final Map<String, String> edited;

    Parts(String profile) {
        this.profile = profile;
        NAMES.forEach(part -> resource(Profiles.class, "/" + Refit.PROFILES + "/" + profile + "/" + part + ".yaml")
                .ifPresent(text -> original.put(part, text)));
        edited = new LinkedHashMap<>(original);
    }

    static Optional<String> resource(Class<?> owner, String name) {
        try (InputStream in = owner.getResourceAsStream(name)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Rewrites the key's line in the last part that has it. */
    void set(String key, String value) {
        for (int i = NAMES.size() - 1; i >= 0; i--) {
            String text = edited.getOrDefault(NAMES.get(i), "");
            Optional<Node.Entry> entry = entry(YamlReader.document(text, profile), key);
            if (entry.isPresent()) {
                List<String> lines = new ArrayList<>(text.lines().toList());
                int at = entry.get().origin().line() - 1;
                lines.set(at, lines.get(at).substring(0, lines.get(at).indexOf(':')) + ": " + value);
                edited.put(NAMES.get(i), String.join("\n", lines) + "\n");
                return;
            }
        }
        throw new BadInputException(
                profile + ": no part has a line for " + key + "; add one, with a value to start from");
    }

    private static Optional<Node.Entry> entry(Node parent, String key) {
        return parent.entries(key).stream()
                .flatMap(entry -> key.startsWith(entry.key() + ".")
                        ? entry(entry.value(), key.substring(entry.key().length() + 1)).stream()
                        : Stream.of(entry).filter(each -> each.key().equals(key)))
                .findFirst();
    }

    /** Replaces the part's calibration section, which is its last. */
    void record(String part, List<Evidence> fits) {
        edited.put(
                part,
                edited.getOrDefault(part, "").replaceFirst("(?ms)^calibration:.*", "") + EvidenceYaml.write(fits));
    }

    /** Writes the parts as profiles that extend each other in turn, and returns the last. */
    Path draft(Path folder) throws IOException {
        String below = "";
        for (Map.Entry<String, String> part : edited.entrySet()) {
            String name = part.getKey() + ".yaml";
            Files.writeString(
                    folder.resolve(name), (below.isEmpty() ? "" : "extends: " + below + "\n") + part.getValue());
            below = name;
        }
        return folder.resolve(below);
    }

    /** By path under the folder of profiles. */
    Map<Path, String> changed() {
        Map<Path, String> changed = new LinkedHashMap<>();
        edited.forEach((part, text) -> {
            if (!text.equals(original.get(part))) {
                changed.put(Path.of(profile, part + ".yaml"), text);
            }
        });
        return changed;
    }
}
