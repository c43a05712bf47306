package io.fabrictwin.model.study;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.result.StudySummary;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes a study again from the summary in a run.json, for when its file is not at hand. */
public final class RecordedStudy {
    private RecordedStudy() {}

    /** @param file names the study in errors, and anchors its relative paths */
    public static Study of(StudySummary summary, Path file) {
        Set<String> swept = summary.sweep().stream().map(StudySummary.Axis::key).collect(Collectors.toSet());
        StringBuilder yaml = new StringBuilder();
        summary.parameters().stream()
                .filter(parameter ->
                        parameter.basis() == Basis.STATED && parameter.source().isEmpty())
                .filter(parameter -> !swept.contains(parameter.key()) && !isArmsOwn(parameter, summary))
                .forEach(parameter -> yaml.append(entry(parameter)).append('\n'));
        yaml.append(summary.arms().stream()
                .map(arm -> quoted(arm.name())
                        + arm.overrides().stream()
                                .map(RecordedStudy::entry)
                                .collect(Collectors.joining(", ", ": {", "}")))
                .collect(Collectors.joining(", ", "arms: {", "}\n")));
        yaml.append(summary.sweep().stream()
                .map(axis -> quoted(axis.key())
                        + axis.values().stream()
                                .map(RecordedStudy::value)
                                .collect(Collectors.joining(", ", ": [", "]")))
                .collect(Collectors.joining(", ", "sweep: {", "}\n")));
        return Study.parse(yaml.toString(), file);
    }

    /** The summary lists a value that only some arms set among the study's own. */
    private static boolean isArmsOwn(StudySummary.Parameter parameter, StudySummary summary) {
        return summary.arms().stream().anyMatch(arm -> arm.overrides().contains(parameter));
    }

    private static String entry(StudySummary.Parameter parameter) {
        return quoted(parameter.key()) + ": " + value(parameter.value());
    }

    private static String value(String text) {
        return text.startsWith("[") || text.startsWith("{") ? text : quoted(text);
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
