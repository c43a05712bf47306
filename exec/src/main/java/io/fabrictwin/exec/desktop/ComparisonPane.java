package io.fabrictwin.exec.desktop;

import io.fabrictwin.exec.output.Shell;
import io.fabrictwin.exec.sweep.Progress;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.ChangeReport;
import io.fabrictwin.reports.document.Document;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.validation.diagnosis.CauseRanking;
import io.fabrictwin.validation.diagnosis.Diagnostician;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.regression.RunChange;
import io.fabrictwin.validation.regression.RunMatcher;
import java.awt.BorderLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import org.jspecify.annotations.Nullable;

/** Two runs side by side, and the search for what made the later one slower. It outlives edits to the study. */
final class ComparisonPane {
    private record Runs(Path before, Path after) {}

    private final Exports exports;
    private final Dialogs dialogs;
    private final Tasks tasks;
    private final Supplier<Evaluation.Input> study;
    private final JPanel panel = new JPanel(new BorderLayout());
    private final Stack stack = new Stack();
    private final JButton diagnose = new JButton(Look.action("Diagnose", this::diagnose));
    private final JButton export = new JButton(Look.action("Export comparison…", this::export));
    private @Nullable Runs runs;
    private @Nullable ChangeReport shown;

    /** @param study the open one, which describes the cluster to a diagnosis of logs */
    ComparisonPane(Exports exports, Dialogs dialogs, Tasks tasks, Supplier<Evaluation.Input> study) {
        this.exports = exports;
        this.dialogs = dialogs;
        this.tasks = tasks;
        this.study = study;
        diagnose.setEnabled(false);
        export.setEnabled(false);
        stack.replace(List.of(
                Look.prose("Choose two logs, tables or results folders to see what became slower, and why.", "")));
        panel.add(
                Look.row(new JLabel(), new JButton(Look.action("Choose runs…", this::choose)), diagnose, export),
                BorderLayout.NORTH);
        panel.add(stack.scrolling());
    }

    JComponent component() {
        return panel;
    }

    void choose() {
        dialogs.run("Choose the earlier, good run")
                .flatMap(before -> dialogs.run("Choose the later run").map(after -> new Runs(before, after)))
                .ifPresent(chosen -> start(chosen, false));
    }

    private void diagnose() {
        start(Objects.requireNonNull(runs), true);
    }

    private void export() {
        exports.comparison(Objects.requireNonNull(shown));
    }

    private void start(Runs chosen, boolean withCauses) {
        Evaluation.Input input = study.get();
        tasks.start(
                "Comparing",
                link -> {
                    ChangeReport report = compare(chosen, withCauses ? Optional.of(input) : Optional.empty(), link);
                    Document document = report.document();
                    link.show(() -> show(chosen, report, document));
                    return withCauses ? "Diagnosed." : "Compared.";
                },
                failure -> dialogs.tell(ErrorText.message(failure)));
    }

    private ChangeReport compare(Runs chosen, Optional<Evaluation.Input> open, Tasks.Link link) {
        String title =
                chosen.before().getFileName() + " against " + chosen.after().getFileName();
        RunChange change = RunMatcher.match(
                Measurements.read(List.of(chosen.before())),
                Measurements.read(List.of(chosen.after())),
                RunMatcher.TOLERANCE_PERCENT,
                title);
        List<String> command = new ArrayList<>(List.of(
                "./twin", "compare", chosen.before().toString(), chosen.after().toString()));
        Optional<CauseRanking> causes = open.map(input -> {
            Optional<Study> recorded = Diagnostician.recordedStudy(chosen.before());
            command.add("--diagnose");
            if (recorded.isEmpty()) {
                command.addAll(List.of("--study", input.file().toString()));
                input.assignments().forEach(assignment -> command.addAll(List.of("--set", assignment)));
            }
            return new Diagnostician(
                            new Simulator(),
                            (points, evaluator) ->
                                    Evaluation.sweep(evaluator, Progress.SILENT).run(points),
                            line -> link.show(() -> tasks.say(line)))
                    .diagnose(change, recorded.orElseGet(input::study));
        });
        return new ChangeReport(title, change, causes, Shell.join(command));
    }

    private void show(Runs chosen, ChangeReport report, Document document) {
        runs = chosen;
        shown = report;
        diagnose.setEnabled(report.change().regresses());
        export.setEnabled(true);
        JTextArea conclusion = Look.prose(String.join("\n", document.conclusion()), "font: bold");
        conclusion.setName("comparison");
        stack.replace(Stream.concat(
                        Stream.<JComponent>of(conclusion), new BlockViews(exports).of(document.sections()).stream())
                .toList());
    }
}
