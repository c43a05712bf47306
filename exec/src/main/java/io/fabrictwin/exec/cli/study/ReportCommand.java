package io.fabrictwin.exec.cli.study;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.reports.Report;
import io.fabrictwin.reports.document.ReportFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        sortOptions = false,
        description = "Merge simulated, checked and measured runs into one report, as a page and a PDF.",
        footer = {"", "Example:", "  twin report out/gin-udma out/gin-udma-check"})
public final class ReportCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Parameters(arity = "1..*", paramLabel = "DIR", description = "A folder that another command wrote.")
    List<Path> folders = new ArrayList<>();

    @Mixin
    OutOption out;

    @Override
    public Integer call() {
        Report report = Report.read(folders);
        OutputFolder folder = out.report(report.runs().get(0).study().name(), "report");
        report.conclusion().forEach(console::say);
        console.result(
                ResultsCsv.firstColumns(report.runs().get(0)),
                report.runs().stream().flatMap(run -> run.rows().stream()).toList());
        int exit = report.hasFindings() ? Exit.FINDING : Exit.OK;
        if (!folder.isDrawing()) {
            return exit;
        }
        folder.write(staging -> {
            report.write(staging);
            report.writePdf(staging);
        });
        folder.earlier().ifPresent(earlier -> console.log("The earlier report is now in " + earlier));
        console.log("Wrote " + folder.path().resolve(ReportFiles.PAGE) + ", with " + ReportFiles.PDF
                + " and the charts beside it");
        return exit;
    }
}
