package io.fabrictwin.exec.cli.study;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.cli.StudyOptions;
import io.fabrictwin.exec.cli.SweepOptions;
import io.fabrictwin.exec.output.DoorbellCostSweep;
import io.fabrictwin.exec.output.HeadlineAssumptions;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Proofs;
import io.fabrictwin.exec.output.Publisher;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.Report;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.telemetry.ChromeTrace;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "simulate",
        sortOptions = false,
        description = "Time every arm and sweep point of a study.",
        footer = {
            "",
            "An interrupted sweep resumes when it is run again with the same --out.",
            "",
            "Example:",
            "  twin simulate examples/gin-udma.yaml --set 'workload.contexts=[1,2,4]'"
        })
public final class SimulateCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Mixin
    StudyOptions input;

    @Mixin
    OutOption out;

    @Option(names = "--trace", description = "Also write trace.json, for Perfetto.")
    boolean trace;

    @Mixin
    SweepOptions sweeps;

    @Override
    public Integer call() {

        Study study = input.load();
        OutputFolder folder = out.results(study.name(), "simulate");
        return sweeps.simulate(
                study,
                folder,
                console,
                run -> publish(study, HeadlineAssumptions.added(study, run, sweeps.simulator()), folder));
    }

    private int publish(Study study, Run run, OutputFolder folder) {
        console.show(run);
        Report report = Report.of(List.of(run));
        if (folder.isDrawing()) {
            report = Proofs.added(DoorbellCostSweep.added(report, study, run, sweeps.simulator()), study, run);
        }
        console.say("\n" + report.conclusion().get(0));
        if (run.points().stream().anyMatch(point -> point.outcome().status() == Status.OK)) {
            console.say(
                    "A simulation follows one order of events, so its ok is no proof. “twin check” tries every order.");
        }
        Publisher.publish(run, report, folder, staging -> {
            Publisher.attachments(study.points(), staging);
            if (trace) {
                writeTrace(study.points(), run, sweeps.simulator(), staging.resolve("trace.json"));
            }
        });
        return Exit.of(run);
    }

    private void writeTrace(List<Point> points, Run run, Simulator simulator, Path file) throws IOException {
        Set<String> notes = new LinkedHashSet<>();
        try (Writer writer = Files.newBufferedWriter(file);
                ChromeTrace events = new ChromeTrace(writer, points.size())) {
            points.forEach(point -> notes.addAll(
                    simulator.trace(point.plan(), events, point.label()).notes()));
        }
        run.points().forEach(point -> point.outcome().notes().forEach(notes::remove));
        notes.forEach(note -> console.log("note: " + note));
    }
}
