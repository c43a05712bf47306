package io.fabrictwin.exec.cli.study;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.JobsOption;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.cli.StudyOptions;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Publisher;
import io.fabrictwin.exec.sweep.Journal;
import io.fabrictwin.exec.sweep.Sweep;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.check.Bounds;
import io.fabrictwin.sim.check.Checker;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        sortOptions = false,
        description = "Try every order of every arm and sweep point, for hangs, races and use after free.",
        footer = {
            "",
            "ok is a proof. At a bound the status is unknown.",
            "An interrupted sweep resumes when it is run again with the same --out.",
            "",
            "Example:",
            "  twin check examples/efa-doorbell.yaml --arm post"
        })
public final class CheckCommand implements Callable<Integer> {
    /** Counterexamples printed in full; the rest are in their files. */
    private static final int MOST_PRINTED = 3;

    @Mixin
    Console console;

    @Mixin
    StudyOptions input;

    @Mixin
    OutOption out;

    @Mixin
    JobsOption jobs;

    @Option(
            names = "--max-ops",
            paramLabel = "N",
            description = "The most ops in one independent part of a plan.",
            showDefaultValue = Visibility.ALWAYS)
    long ops = Bounds.DEFAULT.ops();

    @Option(
            names = "--max-states",
            paramLabel = "N",
            description = "The most states to visit where a search is needed.",
            showDefaultValue = Visibility.ALWAYS)
    long states = Bounds.DEFAULT.states();

    @Override
    public Integer call() {
        Bounds bounds = new Bounds(bound("--max-ops", ops), bound("--max-states", states));
        Checker checker = new Checker(bounds);
        Study study = input.load();
        List<String> warnings = console.review(study);
        OutputFolder folder = out.results(study.name(), "check");
        Sweep sweep = new Sweep(
                point -> Mends.added(point, point.evaluate(checker)), jobs.count(), console.progress("Checking"));
        Journal journal = new Journal(folder.path(), "check " + bounds.ops() + " " + bounds.states());
        Run run = Run.of(
                checker.name(), console.command(), study.summary(), warnings, sweep.complete(study.points(), journal));
        console.show(run);
        List<Counterexamples.Text> examples = Counterexamples.of(run);
        List<Counterexamples.Text> printed =
                Counterexamples.distinct(examples).stream().limit(MOST_PRINTED).toList();
        printed.forEach(example -> {
            console.say("");
            console.say(example.title() + ", step by step:");
            example.steps().forEach(console::say);
        });
        Publisher.publish(run, folder, staging -> Counterexamples.write(examples, staging));
        journal.discard();
        if (examples.size() > printed.size()) {
            console.say("");
            console.say("All " + examples.size() + " counterexamples are in " + folder.path());
        }
        console.wrote(folder);
        return Exit.of(run);
    }

    private static long bound(String option, long value) {
        if (value < 1 || value > Bounds.MOST) {
            throw new BadInputException(option + " " + value + ": give a number from 1 to " + Bounds.MOST);
        }
        return value;
    }
}
