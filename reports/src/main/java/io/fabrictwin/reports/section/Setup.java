package io.fabrictwin.reports.section;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.analysis.RunNames;
import io.fabrictwin.reports.analysis.Source;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What was run: how the arms differ, what is assumed, and the commands that repeat it. */
public final class Setup {
    private Setup() {}

    public static List<Section> sections(Results results) {
        return List.of(
                new Section(Section.Topic.SETUP, "What differs between the runs", runs(results)),
                new Section(Section.Topic.SETUP, "What differs between the arms", arms(results.study())),
                new Section(Section.Topic.SETUP, "Assumptions and sources", parameters(results)));
    }

    /** A pinned baseline counts as a run. */
    private static List<Content> runs(Results results) {
        List<Run> runs = results.runs().stream()
                .filter(run -> Source.of(run.engine()) != Source.MEASURED)
                .toList();
        List<String> keys = RunNames.differences(runs);
        List<String> header = new ArrayList<>(List.of("Setting"));
        int current = results.modelled().size();
        runs.forEach(run -> header.add(
                header.size() > current
                        ? "The baseline"
                        : header.size() + ": " + run.study().name() + " (" + run.engine() + ")"));
        return keys.isEmpty()
                ? List.of()
                : List.of(Content.Table.of("Every setting that differs", header, keys, key -> Stream.concat(
                                Stream.of(key), runs.stream().map(run -> RunNames.value(run, key)
                                        .orElse("not used")))
                        .map(Cell::of)
                        .toList()));
    }

    private static List<Content> arms(StudySummary study) {
        List<String> keys = study.arms().stream()
                .flatMap(arm -> arm.overrides().stream())
                .map(StudySummary.Parameter::key)
                .distinct()
                .toList();
        List<Content> blocks = new ArrayList<>();
        if (keys.size() > 5) {
            blocks.add(Content.Table.of(
                    "Each arm's own settings",
                    List.of("Arm", "Settings"),
                    study.arms(),
                    arm -> Cell.row(
                            arm.name(),
                            arm.overrides().stream()
                                    .map(own -> own.key() + " = " + own.value())
                                    .collect(Collectors.joining("; ")))));
        } else if (!keys.isEmpty()) {
            blocks.add(Content.Table.of(
                    "Each arm's own settings",
                    Stream.concat(Stream.of("Arm"), keys.stream()).toList(),
                    study.arms(),
                    arm -> Stream.concat(Stream.of(arm.name()), keys.stream().map(key -> value(arm, key)))
                            .map(Cell::of)
                            .toList()));
        }
        if (!blocks.isEmpty()) {
            study.sweep()
                    .forEach(axis -> blocks.add(new Content.Paragraph("Every arm is run with " + axis.key() + " at "
                            + Words.list(axis.values(), "and", 12) + ".")));
        }
        return blocks;
    }

    private static String value(StudySummary.Arm arm, String key) {
        return arm.overrides().stream()
                .filter(own -> own.key().equals(key))
                .map(StudySummary.Parameter::value)
                .findFirst()
                .orElse("as the study has it");
    }

    private static List<Content> parameters(Results results) {
        Map<Boolean, List<StudySummary.Parameter>> byAssumed = results.runs().stream()
                .flatMap(run -> run.study().parameters().stream())
                .distinct()
                .collect(Collectors.partitioningBy(parameter -> parameter.basis() == Basis.ASSUMED));
        List<StudySummary.Parameter> assumed = byAssumed.getOrDefault(true, List.of());
        List<StudySummary.Parameter> others = byAssumed.getOrDefault(false, List.of());
        List<Content> blocks = new ArrayList<>();
        List<String> warnings = results.runs().stream()
                .flatMap(run -> run.warnings().stream())
                .distinct()
                .limit(Content.Table.MOST_ROWS)
                .map(warning -> "Warning: " + warning)
                .toList();
        if (!warnings.isEmpty()) {
            blocks.add(new Content.Bullets(warnings));
        }
        if (!assumed.isEmpty()) {
            blocks.add(Content.Table.of(
                    "Assumed parameters: nothing published or measured gives these",
                    List.of("Parameter", "Value", "Why"),
                    assumed,
                    parameter -> Cell.row(parameter.key(), parameter.value(), parameter.source())));
        } else if (!others.isEmpty()) {
            blocks.add(new Content.Paragraph("No parameter that this study uses is marked as assumed."));
        }
        if (!others.isEmpty()) {
            blocks.add(Content.Table.of(
                            "The other parameters, as the first point has them",
                            List.of("Parameter", "Value", "Basis", "Source"),
                            others,
                            parameter -> Cell.row(
                                    parameter.key(),
                                    parameter.value(),
                                    Types.word(parameter.basis()),
                                    parameter.source()))
                    .closed());
        }
        return blocks;
    }

    public static Section commands(List<Run> runs) {
        return new Section(
                Section.Topic.SETUP,
                "To reproduce",
                runs.stream()
                        .map(Run::command)
                        .filter(command -> !command.isEmpty())
                        .distinct()
                        .<Content>map(Content.Code::new)
                        .toList());
    }
}
