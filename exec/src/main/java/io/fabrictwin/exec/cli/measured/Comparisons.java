package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.sweep.Progress;
import io.fabrictwin.exec.sweep.Sweep;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.reports.Report;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.validation.Validation;
import io.fabrictwin.validation.compare.ComparedRun;
import io.fabrictwin.validation.compare.Comparer;
import io.fabrictwin.validation.compare.ValidationCsv;
import io.fabrictwin.validation.diagnosis.Diagnostician;
import io.fabrictwin.validation.fit.CalibrationSummary;
import io.fabrictwin.validation.fit.Calibrator;
import io.fabrictwin.validation.pairing.Pairing;
import java.io.Writer;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the commands that set the simulator against measurements share: threads, progress and output. */
final class Comparisons {
    private static final int MOST_REMARKS = 40;
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Console console;
    private final int threads;
    private final Simulator simulator = new Simulator();
    private long lastSpoke = System.nanoTime() - QUIET_NANOS;
    private String lastStage = "";

    Comparisons(Console console, int threads) {
        this.console = console;
        this.threads = threads;
    }

    static void log(Console console, List<String> notes, List<String> warnings) {
        log(console, "note: ", notes);
        log(console, "warning: ", warnings);
    }

    private static void log(Console console, String kind, List<String> remarks) {
        remarks.stream().limit(MOST_REMARKS).forEach(remark -> console.log(kind + remark));
        if (remarks.size() > MOST_REMARKS) {
            console.log(kind + "and " + (remarks.size() - MOST_REMARKS) + " more");
        }
    }

    Comparer comparer() {
        return new Comparer(
                simulator,
                (points, evaluator) -> new Sweep(evaluator, threads, console.progress("Simulating")).run(points));
    }

    Comparer.Result compare(Pairing pairing, @Nullable Double tolerancePercent) {
        return comparer().compare(pairing, tolerancePercent);
    }

    Calibrator calibrator() {
        return new Calibrator(
                simulator,
                (points, evaluator) -> new Sweep(evaluator, threads, Progress.SILENT).run(points),
                this::progress);
    }

    Diagnostician diagnostician() {
        return new Diagnostician(
                simulator,
                (points, evaluator) -> new Sweep(evaluator, threads, Progress.SILENT).run(points),
                this::progress);
    }

    /** A line for each stage, and within one a line every few seconds. */
    private void progress(String line) {
        long now = System.nanoTime();
        String stage = line.substring(0, line.indexOf(' '));
        if (now - lastSpoke >= QUIET_NANOS || !stage.equals(lastStage)) {
            lastStage = stage;
            lastSpoke = now;
            console.log(line);
        }
    }

    /** Writes no results.csv or run.json, since the folder may be that of the measurements. */
    void publish(
            Pairing pairing, Comparer.Result result, @Nullable CalibrationSummary calibration, OutputFolder folder) {
        Validation validation = Validation.of(result.comparison(), calibration);
        Run run = ComparedRun.of(pairing, result.simulated(), simulator.name(), console.command());
        console.result(ValidationCsv.columns(result.comparison()), ValidationCsv.rows(result.comparison()));
        folder.write(staging -> {
            Report report = Report.of(List.of(run)).with(validation);
            if (folder.isDrawing()) {
                report.write(staging);
            }
            report.writeExtras(run, staging);
            try (Writer out = Files.newBufferedWriter(staging.resolve(ValidationCsv.FILE))) {
                ValidationCsv.write(result.comparison(), out);
            }
            validation.write(staging);
        });
        console.wrote(folder);
    }
}
