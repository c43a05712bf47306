package io.fabrictwin.exec.desktop;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.reports.Report;
import io.fabrictwin.reports.text.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.swing.SwingUtilities;
import javax.swing.Timer;
import org.jspecify.annotations.Nullable;

/** Keeps the results in step with the study: compiles each edit, and runs the engines. Used on Swing's thread only. */
final class Workbench {
    private static final int SETTLE_MILLIS = 350;

    private enum Goal {
        REVIEW,
        SIMULATE,
        CHECK
    }

    private final StudyPane editor;
    private final ResultsPane results;
    private final Tasks tasks;
    private final Dialogs dialogs;
    private final Supplier<Evaluation.Input> input;
    private final Runnable changed;
    private final Timer settle = new Timer(SETTLE_MILLIS, event -> follow());
    private boolean following = true;
    private List<Path> measured = List.of();
    private @Nullable Run baseline;
    private @Nullable Evaluation shown;

    /** {@code changed} hears when what can be exported, pinned or cleared has changed. */
    Workbench(
            StudyPane editor,
            ResultsPane results,
            Tasks tasks,
            Dialogs dialogs,
            Supplier<Evaluation.Input> input,
            Runnable changed) {
        this.editor = editor;
        this.results = results;
        this.tasks = tasks;
        this.dialogs = dialogs;
        this.input = input;
        this.changed = changed;
        settle.setRepeats(false);
    }

    Optional<Evaluation> shown() {
        return Optional.ofNullable(shown);
    }

    boolean isPinned() {
        return baseline != null;
    }

    boolean hasMeasurements() {
        return !measured.isEmpty();
    }

    /** Forgets everything about the last study. */
    void reset() {
        shown = null;
        baseline = null;
        measured = List.of();
        results.clear();
        changed.run();
        follow();
    }

    void edited() {
        tasks.stop(" ");
        results.setStale(true);
        settle.restart();
    }

    void setFollowing(boolean on) {
        following = on;
        if (on) {
            follow();
        }
    }

    void simulate() {
        start(Goal.SIMULATE, measured);
    }

    void check() {
        start(Goal.CHECK, measured);
    }

    /** Files that cannot be used leave the earlier ones in place. */
    void measure(List<Path> files) {
        start(Goal.SIMULATE, files);
    }

    /** Pins the simulation that is shown, or lets go of the pinned one. */
    void togglePin() {
        baseline = baseline == null && shown != null ? shown.simulated() : null;
        changed.run();
        Evaluation last = shown;
        if (baseline != null) {
            tasks.say("Pinned. Change a parameter to compare it with this baseline.");
        } else if (last != null) {
            tasks.start("Drawing", link -> present(last.against(null), link), this::fail);
        }
    }

    void close() {
        settle.stop();
        tasks.stop(" ");
    }

    private void follow() {
        start(following ? Goal.SIMULATE : Goal.REVIEW, measured);
    }

    private void start(Goal goal, List<Path> files) {
        settle.stop();
        Evaluation.Input now = input.get();
        Evaluation known = shown != null && shown.input().equals(now) ? shown : null;
        Run pinned = baseline;
        boolean newFiles = !files.equals(measured);
        tasks.start(
                "Reading the study",
                link -> {
                    // The model or the profile may have changed on the disk, so a simulation starts afresh.
                    Evaluation evaluation = review(now, link);
                    if (goal == Goal.REVIEW) {
                        link.show(() -> results.setStale(known == null));
                        return "The study is valid.";
                    }
                    if (goal == Goal.CHECK) {
                        Evaluation base = known != null
                                ? known
                                : following ? evaluation.simulate(link.progress("Simulating")) : evaluation;
                        String done =
                                present(base.check(link.progress("Checking")).against(pinned), link);
                        link.show(results::revealVerdicts);
                        return done;
                    }
                    evaluation = evaluation
                            .keepingCheckOf(known)
                            .simulate(link.progress("Simulating"))
                            .against(pinned);
                    return compare(evaluation, files, newFiles, link);
                },
                this::fail);
    }

    private Evaluation review(Evaluation.Input now, Tasks.Link link) {
        Evaluation evaluation = Evaluation.of(now);
        List<Field> fields = Field.of(evaluation.study(), evaluation.study().summary());
        List<Problem> warnings = evaluation.warnings().stream()
                .map(warning -> Problem.of(warning, now.file()))
                .toList();
        link.show(() -> editor.accept(fields, warnings));
        return evaluation;
    }

    private String compare(Evaluation simulated, List<Path> files, boolean newFiles, Tasks.Link link) {
        try {
            Evaluation compared = simulated.compare(files, link.progress("Simulating the measured points"));
            link.show(() -> measured = files);
            return present(compared, link);
        } catch (BadInputException e) {
            if (newFiles) {
                link.show(() -> SwingUtilities.invokeLater(() -> dialogs.tell(ErrorText.message(e))));
                return " ";
            }
            present(simulated, link);
            return "The measurements are left out: " + e.getMessage();
        }
    }

    /** The report is built here, off Swing's thread. */
    private String present(Evaluation evaluation, Tasks.Link link) {
        Report report = evaluation.report();
        report.document();
        link.show(() -> {
            shown = evaluation;
            results.show(report);
            results.setStale(!evaluation.input().equals(input.get()));
            changed.run();
        });
        String verb = evaluation.checked() == null
                ? "Simulated "
                : evaluation.simulated() == null ? "Checked " : "Simulated and checked ";
        return verb + Words.count(evaluation.study().points().size(), "point") + ".";
    }

    private void fail(Throwable failure) {
        editor.refuse(Problem.of(ErrorText.message(failure), input.get().file()));
        results.setStale(true);
        tasks.say("The study cannot run as it is.");
    }
}
