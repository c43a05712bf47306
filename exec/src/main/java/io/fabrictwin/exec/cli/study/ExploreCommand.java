package io.fabrictwin.exec.cli.study;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.cli.StudyOptions;
import io.fabrictwin.exec.cli.SweepOptions;
import io.fabrictwin.exec.explore.Levers;
import io.fabrictwin.exec.explore.Objective;
import io.fabrictwin.exec.explore.PolicySearch;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Publisher;
import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.exec.output.WholeFile;
import io.fabrictwin.exec.sweep.Sweep;
import io.fabrictwin.exec.tuner.TunerFile;
import io.fabrictwin.exec.tuner.TunerSearch;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.Report;
import io.fabrictwin.reports.analysis.Exploration;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Checker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "explore",
        sortOptions = false,
        description = "Find the best safe policy: simulate the sweep, check the best candidates, and rank them.",
        footer = {
            "",
            "A policy can win only if the checker proves it safe at every workload and cluster setting of the",
            "sweep. The exit status is 1 if any row's status is not ok, or if nothing wins.",
            "",
            "Example:",
            "  twin explore examples/custom-collectives.yaml --minimize time_us"
        })
public final class ExploreCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Mixin
    StudyOptions input;

    @Option(
            names = "--minimize",
            paramLabel = "COLUMN",
            description = "The column of results.csv to rank by. Default: time_us.")
    String minimize = Columns.TIME_US.name();

    @Option(
            names = "--checks",
            paramLabel = "N",
            description = "The most policies to check, each at all its points. Default: 64.")
    int checks = 64;

    @Option(
            names = "--tuner-file",
            paramLabel = "FILE",
            description =
                    "Also write the fastest algorithm, protocol and channels by size, for NCCL's or RCCL's tuner.")
    @Nullable
    Path tunerFile;

    @Mixin
    OutOption out;

    @Mixin
    SweepOptions sweeps;

    @Override
    public Integer call() {
        if (checks < 1) {
            throw new BadInputException(
                    "--checks " + checks + ": give 1 or more, since an unchecked candidate cannot win");
        }
        Study study = input.load();
        OutputFolder folder = out.results(study.name(), "explore");
        Optional<TunerSearch> tuner = Optional.ofNullable(tunerFile).map(file -> tunerSearch(file, study));
        return sweeps.simulate(study, folder, console, simulated -> explore(study.points(), simulated, folder, tuner));
    }

    private TunerSearch tunerSearch(Path file, Study study) {
        if (Files.isDirectory(file)) {
            throw new BadInputException("--tuner-file " + file + ": this is a folder; name a file");
        }
        return console.prepare("Compiling", study.points().size(), "points", () -> new TunerSearch(study));
    }

    private TunerFile tune(TunerSearch search, Run run) {
        return search.run(run.points(), sweeps.simulator(), (points, evaluator) -> sweeps.sweep(
                        evaluator, console.progress("Tuning"))
                .run(points));
    }

    private void write(TunerFile tuned, Path file) {
        console.say("");
        tuned.table().forEach(console::say);
        WholeFile.replace(file, tuned.text())
                .ifPresent(copy -> console.log("The earlier tuner file is now in " + copy));
        console.log("Wrote " + file + ". " + TunerFile.UNMATCHED);
    }

    private int explore(List<Point> points, Run simulated, OutputFolder folder, Optional<TunerSearch> tuner) {
        Objective objective = Objective.among(simulated, minimize);
        if (objective.column().endsWith("_per_s")) {
            console.log(
                    "warning: the least " + objective.column() + " is the slowest; for the fastest, minimize time_us");
        }
        Checker checker = new Checker();
        Sweep checking = sweeps.sweep(point -> point.evaluate(checker), console.progress("Checking"));
        PolicySearch.Ranked ranked =
                new PolicySearch(objective, checking::run, checks).rank(points, simulated.points());
        Run run = simulated.withPoints(ranked.points());

        Simulator simulator = sweeps.simulator();
        Sweep improving = sweeps.sweep(point -> point.evaluate(simulator), console.progress("Trying better hardware"));
        List<Exploration.Lever> levers = ranked.winner()
                .map(winner -> Levers.of(winner, ranked.points().get(0), objective, improving))
                .orElse(List.of());
        Optional<TunerFile> tuned = tuner.map(search -> tune(search, run));
        Report report = Report.of(List.of(run))
                .with(new Exploration(
                        run,
                        objective.column(),
                        levers,
                        tuned.map(TunerFile::sentences).orElse(List.of())));

        console.result(run);
        ResultTable.lines(run).forEach(console::say);
        console.say("");
        report.conclusion().forEach(console::say);
        if (ranked.winner().isPresent()) {
            console.say("\nThe winner's verdict and time hold under these bounds and assumptions:");
            ranked.points().get(0).outcome().notes().forEach(note -> console.say("- " + note));
        }
        Publisher.publish(run, report, folder, staging -> {});
        tuned.ifPresent(file -> write(file, Objects.requireNonNull(tunerFile)));
        return ranked.winner().isPresent() ? Exit.of(run) : Exit.FINDING;
    }
}
