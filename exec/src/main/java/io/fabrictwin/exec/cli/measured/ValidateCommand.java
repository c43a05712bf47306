package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.JobsOption;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.output.ComparisonTables;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.validation.compare.Comparer;
import io.fabrictwin.validation.compare.Comparison;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "validate",
        sortOptions = false,
        description = "Simulate the points that were measured, and report the errors.",
        footer = {
            "",
            "Examples:",
            "  twin validate --measured all_reduce.log --set cluster.profile=p5-efa",
            "  twin validate examples/gin-udma.yaml --measured examples/measured/gin-udma.csv --tolerance 3%%"
        })
public final class ValidateCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Mixin
    MeasuredOptions input;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "Exit 1 if any point's error is larger, as in 5%. Default: no limit.")
    @Nullable
    String tolerance;

    @Mixin
    OutOption out;

    @Mixin
    JobsOption jobs;

    @Override
    public Integer call() {
        Double percent = tolerance == null ? null : Tolerance.percent(tolerance.strip());
        Pairing pairing = input.pair(console);
        OutputFolder folder = out.report(pairing.name(), "validate");
        Comparisons comparisons = new Comparisons(console, jobs.count());
        Comparer.Result result = comparisons.compare(pairing, percent);
        Comparison comparison = result.comparison();
        ComparisonTables.points(comparison).forEach(console::say);
        console.say("");
        comparison.verdicts().forEach(console::say);
        ComparisonTables.reversals(comparison).forEach(console::say);
        comparisons.publish(pairing, result, null, folder);
        boolean allOk = comparison.points().stream().allMatch(point -> point.measuredStatus() == Status.OK);
        return comparison.passes() && allOk ? Exit.OK : Exit.FINDING;
    }
}
