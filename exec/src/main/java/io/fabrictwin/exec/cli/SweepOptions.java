package io.fabrictwin.exec.cli;

import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.sweep.Admission;
import io.fabrictwin.exec.sweep.Journal;
import io.fabrictwin.exec.sweep.Progress;
import io.fabrictwin.exec.sweep.Sweep;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.validation.predict.Predictions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a study's points are simulated: on how many cores or Slurm tasks, and whether folded. */
public final class SweepOptions {
    @Mixin
    JobsOption jobs;

    @Mixin
    SlurmOptions slurm;

    @Option(
            names = "--no-folding",
            description = "Simulate every round, step, channel and node, even where they repeat.")
    boolean noFolding;

    @Option(
            names = "--exact",
            description =
                    "Take no short cut at all: as --no-folding, and solve every change on a crowded link by itself.")
    boolean exact;

    public Simulator simulator() {
        return exact ? Simulator.exact() : new Simulator(!noFolding);
    }

    public Sweep sweep(Function<Point, PointResult> evaluator, Progress progress) {
        return new Sweep(evaluator, jobs.count(), progress);
    }

    /**
     * Simulates the points that an interrupted run into the folder did not finish, and hands over the whole run. A task
     * of a job array only leaves its points for the submitter.
     *
     * @param publish writes the results and gives the exit status
     */
    public int simulate(Study study, OutputFolder folder, Console console, ToIntFunction<Run> publish) {
        List<String> warnings = console.review(study);
        Simulator simulator = simulator();
        Journal journal = new Journal(folder.path(), "sim folding=" + !noFolding + " exact=" + exact);
        Sweep sweep = sweep(point -> Predictions.evaluate(point, simulator), console.progress("Simulating"));
        if (slurm.isShard()) {
            sweep.resume(slurm.shardOf(study.points()), journal);
            return Exit.OK;
        }
        List<String> remarks = new ArrayList<>();
        ToDoubleFunction<Point> seconds = console.prepare(
                "Counting ops",
                study.points().size(),
                "points",
                () -> Admission.require(study.points(), simulator, remarks::add));
        remarks.forEach(console::log);
        slurm.runElsewhere(study.points(), journal, folder.path(), console);
        List<PointResult> results = sweep.weighedBy(seconds).complete(study.points(), journal);
        int exit = publish.applyAsInt(Run.of(simulator.name(), console.command(), study.summary(), warnings, results));
        journal.discard();
        console.wrote(folder);
        return exit;
    }
}
