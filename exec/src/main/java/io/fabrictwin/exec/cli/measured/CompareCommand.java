package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.JobsOption;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.reports.ChangeReport;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.ReportFiles;
import io.fabrictwin.reports.section.Changes;
import io.fabrictwin.validation.diagnosis.CauseRanking;
import io.fabrictwin.validation.diagnosis.Diagnostician;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.regression.RunChange;
import io.fabrictwin.validation.regression.RunMatcher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        sortOptions = false,
        description = "Compare two runs point by point, and find out why the later one is slower.",
        footer = {
            "",
            "The exit status is 1 if a point is slower by more than the tolerance and its noise, or now fails.",
            "",
            "Examples:",
            "  twin compare monday.log tuesday.log",
            "  twin compare monday.log tuesday.log --diagnose --set cluster.profile=mi355x-pollara"
        })
public final class CompareCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Parameters(index = "0", paramLabel = "BEFORE", description = "The good run: a log, a table or a results folder.")
    Path before;

    @Parameters(index = "1", paramLabel = "AFTER", description = "The run to judge.")
    Path after;

    @Option(names = "--tolerance", paramLabel = "PERCENT", description = "How much slower a point may be. Default: 5%.")
    String tolerance = RunMatcher.TOLERANCE_PERCENT + "%";

    @Option(names = "--diagnose", description = "Fit each single cause to the change, and rank them.")
    boolean diagnose;

    @Option(
            names = "--study",
            paramLabel = "FILE",
            description = "For --diagnose: the study of a table that does not say what was run.")
    @Nullable
    Path studyFile;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "For --diagnose: describe the healthy cluster, as in cluster.profile=p5-efa. Repeatable.")
    List<String> assignments = new ArrayList<>();

    @Mixin
    OutOption out;

    @Mixin
    JobsOption jobs;

    @Override
    public Integer call() {
        if (!diagnose && (studyFile != null || !assignments.isEmpty())) {
            throw new BadInputException((studyFile != null ? "--study" : "--set")
                    + " only describes the cluster for a diagnosis; add --diagnose, or remove it");
        }
        double percent = Tolerance.percent(tolerance.strip());
        RunChange change = RunMatcher.match(read(before), read(after), percent, before + " and " + after);
        Optional<Study> study = diagnose ? Optional.of(study()) : Optional.empty();
        OutputFolder folder = out.report(MeasuredOptions.nameOf(after), "compare");
        show(Changes.table(change));
        change.sentences().forEach(console::say);
        Optional<CauseRanking> causes = study.map(healthy ->
                new Comparisons(console, jobs.count()).diagnostician().diagnose(change, healthy));
        causes.ifPresent(ranking -> {
            console.say("");
            show(Changes.table(ranking));
            ranking.sentences().forEach(console::say);
        });
        console.result(
                causes.isPresent() ? CauseRanking.COLUMNS : change.columns(),
                causes.map(CauseRanking::rows).orElseGet(change::rows));
        ChangeReport report = new ChangeReport(before + " against " + after, change, causes, console.command());
        folder.write(staging -> {
            report.writeTables(staging);
            if (folder.isDrawing()) {
                ReportFiles.write(report.document(), staging);
            }
        });
        console.wrote(folder);
        return change.regresses() ? Exit.FINDING : Exit.OK;
    }

    private Measurements read(Path file) {
        Measurements measurements = console.read(List.of(file));
        Comparisons.log(console, List.of(), measurements.warnings());
        return measurements;
    }

    private Study study() {
        Optional<Study> known =
                studyFile != null ? Optional.of(Study.load(studyFile)) : Diagnostician.recordedStudy(before);
        if (known.isEmpty()) {
            MeasuredOptions.requireProfile(assignments, "--study FILE");
        }
        return known.orElseGet(() -> Study.parse("", Path.of(MeasuredOptions.nameOf(before))))
                .with(assignments.toArray(String[]::new));
    }

    private void show(Content.Table table) {
        if (table.rows().isEmpty()) {
            return;
        }
        List<List<String>> lines = Stream.concat(
                        Stream.of(table.header().stream()
                                .map(title -> title.toLowerCase(Locale.ROOT))
                                .toList()),
                        table.rows().stream()
                                .map(row -> row.stream().map(Cell::text).toList()))
                .toList();
        ResultTable.align(lines, table::isNumeric).forEach(console::say);
        if (table.rows().size() == Content.Table.MOST_ROWS) {
            console.say(table.caption());
        }
        console.say("");
    }
}
