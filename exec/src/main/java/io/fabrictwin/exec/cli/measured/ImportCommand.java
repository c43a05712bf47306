package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.output.ComparisonTables;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Publisher;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.validation.measured.Measurements;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        sortOptions = false,
        description =
                "Read the output of nccl-tests, rccl-tests, perftest, fabtests or OSU, or a measured table, into results.csv.",
        footer = {"", "Example:", "  twin import examples/measured/gin-udma.csv"})
public final class ImportCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Logs, tables or results folders.")
    List<Path> files = new ArrayList<>();

    @Mixin
    OutOption out;

    @Override
    public Integer call() {
        Measurements measurements = Measurements.read(files);
        String name = MeasuredOptions.nameOf(files.get(0));
        OutputFolder folder = out.measurements(name, "import");
        Run run = measurements.asRun(name, console.command());
        Comparisons.log(console, measurements.notes(), measurements.warnings());
        console.result(run);
        ComparisonTables.imported(measurements).forEach(console::say);
        folder.write(staging -> Publisher.tables(run, staging));
        console.wrote(folder);
        return Exit.of(run);
    }
}
