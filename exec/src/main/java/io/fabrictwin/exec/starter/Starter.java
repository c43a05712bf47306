package io.fabrictwin.exec.starter;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A study that runs as it is, followed by the workload's other keys as comments. */
public final class Starter {
    private static final Pattern COMPANION = Pattern.compile("(?:model|trace): (\\S+\\.json)");

    private final Workload workload;
    private final String study;

    public Starter(Workload workload) {
        this.workload = workload;
        study = resource(workload.kind() + ".yaml");
    }

    public String text() {
        Settings given = Study.parse(study, Path.of("starter")).points().get(0).settings();
        String others = workload.keys().stream()
                .filter(key -> key.purpose() != Key.Purpose.RETIRED)
                .filter(key -> !key.name().startsWith("cluster.")
                        && given.setting(key.name()).isEmpty())
                .map(key -> "#\n# " + key.doc() + "\n# " + key.name() + ": "
                        + Objects.requireNonNullElse(
                                key.fallback(), "<" + key.type().description() + ">")
                        + (key.type().choices().isEmpty() || key.fallback() == null
                                ? ""
                                : " # " + key.type().description())
                        + "\n")
                .collect(Collectors.joining());
        return others.isEmpty()
                ? study
                : study + "\n# This workload's other keys, with their defaults. `twin schema keys` lists every key.\n"
                        + others;
    }

    /** The files that the study names, by file name. */
    public Map<String, String> companions() {
        return COMPANION
                .matcher(study)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toMap(name -> name, Starter::resource));
    }

    private static String resource(String name) {
        try (InputStream in = Starter.class.getResourceAsStream(name)) {
            return new String(Objects.requireNonNull(in, name).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
