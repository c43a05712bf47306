package io.fabrictwin.benchmark;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "twin benchmark",
        sortOptions = false,
        description = "Time the twin as a whole process, beside SimGrid, and check that their answers agree.",
        footer = {
            "",
            "All the cases take about half an hour. Use an idle host.",
            "",
            "Example:",
            "  twin benchmark ring incast"
        })
public final class BenchmarkMain implements Callable<Integer> {
    @Mixin
    Console console;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Parameters(
            paramLabel = "CASE",
            description =
                    "ring, all-to-all, hashed, incast, large, fabric, scaling, weight-sync, checker or start. By default all.")
    List<String> names = List.of();

    @Option(
            names = "--repeats",
            paramLabel = "N",
            description = "Runs of each process, of which the median counts (default: 5).")
    int repeats = 5;

    @Option(names = "--shrink", paramLabel = "N", description = "Use an Nth of the ranks, for a quick look.")
    int shrink = 1;

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new BenchmarkMain()).setExecutionExceptionHandler((failure, command, parsed) -> {
            if (!(failure instanceof BadInputException || failure instanceof HostException)) {
                throw failure;
            }
            command.getErr().println("twin: " + failure.getMessage());
            return failure instanceof HostException ? Exit.HOST : Exit.BAD_INPUT;
        });
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (repeats < 1 || shrink < 1) {
            throw new BadInputException((repeats < 1 ? "--repeats" : "--shrink") + " must be 1 or more");
        }
        List<Benchmarks.Case> cases = names.isEmpty()
                ? List.of(Benchmarks.Case.values())
                : names.stream().map(BenchmarkMain::named).toList();
        Path folder = Files.createTempDirectory("twin-benchmark");
        try {
            Benchmarks benchmarks = new Benchmarks(folder, repeats, shrink);
            for (Benchmarks.Case each : cases) {
                console.log("Timing " + Types.word(each) + "...");
                benchmarks.run(each);
            }
            List<List<String>> table = Stream.concat(Stream.of(Benchmarks.HEADER), benchmarks.rows().stream())
                    .toList();
            ResultTable.align(table, column -> column > 0 && column < Benchmarks.HEADER.size() - 1)
                    .forEach(console::say);
            return benchmarks.agreed() ? Exit.OK : Exit.FINDING;
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private static Benchmarks.Case named(String name) {
        try {
            return Types.choice(Benchmarks.Case.class).reader().apply(new Node.Scalar(name, Origin.of("CASE")), "CASE");
        } catch (IllegalArgumentException e) {
            throw new BadInputException("CASE: " + e.getMessage());
        }
    }
}
