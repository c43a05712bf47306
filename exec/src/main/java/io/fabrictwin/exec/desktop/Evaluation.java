package io.fabrictwin.exec.desktop;

import io.fabrictwin.exec.output.DoorbellCostSweep;
import io.fabrictwin.exec.output.Shell;
import io.fabrictwin.exec.sweep.Admission;
import io.fabrictwin.exec.sweep.Progress;
import io.fabrictwin.exec.sweep.Sweep;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.Report;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Checker;
import io.fabrictwin.validation.Validation;
import io.fabrictwin.validation.compare.ComparedRun;
import io.fabrictwin.validation.compare.Comparer;
import io.fabrictwin.validation.compare.Comparison;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.pairing.Selection;
import io.fabrictwin.validation.predict.Predictions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the engines found for one text of a study, through the same classes that the commands call. Immutable. */
record Evaluation(
        Input input,
        Study study,
        List<String> warnings,
        @Nullable Run simulated,
        @Nullable Run checked,
        @Nullable Run sensitivity,
        @Nullable Measured compared,
        @Nullable Run baseline) {

    /** A study as the window holds it; {@code assignments} and {@code arms} are from the command line. */
    record Input(String text, Path file, List<String> assignments, List<String> arms) {
        Study study() {
            return Study.parse(text, file)
                    .with(assignments.toArray(String[]::new))
                    .onlyArms(arms);
        }
    }

    /** The measured points as simulated, and their errors. */
    record Measured(Run run, Comparison comparison) {}

    /** Compiles every point, and runs none. */
    static Evaluation of(Input input) {
        Study study = input.study();
        for (Point point : study.points()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("the study was edited again");
            }
            point.plan();
        }
        return new Evaluation(input, study, study.warnings(), null, null, null, null, null);
    }

    Evaluation simulate(Progress progress) {
        Simulator simulator = new Simulator();
        Run run = run(
                simulator,
                sweep(point -> Predictions.evaluate(point, simulator), progress)
                        .weighedBy(Admission.require(study.points(), simulator, note -> {}))
                        .run(study.points()));
        return new Evaluation(
                input,
                study,
                warnings,
                run,
                checked,
                DoorbellCostSweep.of(study, run, simulator).orElse(null),
                compared,
                baseline);
    }

    Evaluation check(Progress progress) {
        Engine checker = new Checker();
        Run run = run(checker, sweep(point -> point.evaluate(checker), progress).run(study.points()));
        return new Evaluation(input, study, warnings, simulated, run, sensitivity, compared, baseline);
    }

    /** With no files, there is nothing to compare with. */
    Evaluation compare(List<Path> measured, Progress progress) {
        if (measured.isEmpty()) {
            return this;
        }
        Simulator simulator = new Simulator();
        Pairing pairing =
                Pairing.of(study, Measurements.read(measured), new Selection(input.arms(), 0, Long.MAX_VALUE));
        Comparer.Result result = new Comparer(simulator, (points, evaluator) -> sweep(evaluator, progress)
                        .run(points))
                .compare(pairing, null);
        Run run = ComparedRun.of(pairing, result.simulated(), simulator.name(), "");
        return new Evaluation(
                input,
                study,
                warnings,
                simulated,
                checked,
                sensitivity,
                new Measured(run, result.comparison()),
                baseline);
    }

    /** A check of the same text still holds. */
    Evaluation keepingCheckOf(@Nullable Evaluation same) {
        return new Evaluation(
                input, study, warnings, simulated, same == null ? null : same.checked, sensitivity, compared, baseline);
    }

    Evaluation against(@Nullable Run pinned) {
        return new Evaluation(input, study, warnings, simulated, checked, sensitivity, compared, pinned);
    }

    /** With the commands that repeat its runs from the text, once that is saved as {@code file}. */
    Evaluation reproducedFrom(Path file) {
        return new Evaluation(
                input,
                study,
                warnings,
                commanded(simulated, "simulate", file),
                commanded(checked, "check", file),
                sensitivity,
                compared,
                baseline);
    }

    Run mainRun() {
        return Objects.requireNonNull(simulated == null ? checked : simulated);
    }

    Report report() {
        List<Run> runs = new ArrayList<>(
                Stream.of(simulated, checked).filter(Objects::nonNull).toList());
        Report report;
        if (compared == null) {
            report = Report.of(runs);
        } else {
            runs.add(0, compared.run());
            report = Report.of(runs).with(Validation.of(compared.comparison(), null));
        }
        report = sensitivity == null ? report : report.withSensitivity(sensitivity);
        return baseline == null || simulated == null ? report : report.against(baseline);
    }

    private Run run(Engine engine, List<PointResult> points) {
        return Run.of(engine.name(), "", study.summary(), warnings, points);
    }

    private @Nullable Run commanded(@Nullable Run run, String command, Path file) {
        List<String> words = new ArrayList<>(List.of("./twin", command, file.toString()));
        input.assignments().forEach(assignment -> words.addAll(List.of("--set", assignment)));
        input.arms().forEach(arm -> words.addAll(List.of("--arm", arm)));
        return run == null ? null : Run.of(run.engine(), Shell.join(words), run.study(), run.warnings(), run.points());
    }

    /** One core is left to the window. */
    static Sweep sweep(Function<Point, PointResult> evaluator, Progress progress) {
        return new Sweep(evaluator, Math.max(1, Runtime.getRuntime().availableProcessors() - 1), progress);
    }
}
