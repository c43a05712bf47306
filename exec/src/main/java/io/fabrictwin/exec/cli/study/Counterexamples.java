package io.fabrictwin.exec.cli.study;

import io.fabrictwin.exec.output.FileNames;
import io.fabrictwin.exec.output.Printable;
import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A run's findings as text, for the terminal and for a file each. */
final class Counterexamples {
    /** @param notes the bounds and assumptions of its point */
    record Text(String title, String summary, List<String> steps, List<String> notes, Set<String> cause) {}

    private Counterexamples() {}

    static List<Text> of(Run run) {
        return run.points().stream()
                .flatMap(point -> point.outcome().findings().stream()
                        .map(finding -> new Text(
                                finding.status() + " in " + point.label(),
                                finding.summary(),
                                steps(finding),
                                point.outcome().notes(),
                                finding.cause())))
                .toList();
    }

    /** The first of each cause. */
    static List<Text> distinct(List<Text> examples) {
        Set<Set<String>> seen = new HashSet<>();
        return examples.stream().filter(example -> seen.add(example.cause())).toList();
    }

    /** The culprits are marked with an exclamation mark. */
    private static List<String> steps(Finding finding) {
        List<List<String>> table = new ArrayList<>();
        for (Finding.Step step : finding.steps()) {
            table.add(List.of(
                    step.culprit() ? "!" : " ",
                    String.valueOf(table.size() + 1),
                    step.actor(),
                    step.action() + (step.towards().isEmpty() ? "" : " -> " + step.towards())));
        }
        return table.isEmpty() ? List.of() : ResultTable.align(table, column -> column == 1);
    }

    static void write(List<Text> examples, Path folder) throws IOException {
        for (int i = 0; i < examples.size(); i++) {
            Text example = examples.get(i);
            Files.write(
                    folder.resolve("counterexample-" + (i + 1) + "-" + FileNames.safe(example.title()) + ".txt"),
                    Stream.of(
                                    List.of(example.title() + ": " + example.summary(), ""),
                                    example.steps(),
                                    List.of(""),
                                    example.notes())
                            .flatMap(List::stream)
                            .map(Printable::of)
                            .toList());
        }
    }
}
