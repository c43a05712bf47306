package io.fabrictwin.exec.cli.about;

import io.fabrictwin.exec.benchmark.Benchmarks;
import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.model.BadInputException;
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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "benchmark",
        sortOptions = false,
        description = "Time the twin as a whole process, beside SimGrid, and check that their answers agree.",
        footer = {
            "",
            "All the cases take about ten minutes. Use an idle host.",
            "",
            "Example:",
            "  twin benchmark ring incast"
        })
public final class BenchmarkCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Parameters(
            paramLabel = "CASE",
            description = "ring, all-to-all, incast, large, scaling, weight-sync, checker or start. By default all.")
    List<String> names = List.of();

    @Option(
            names = "--repeats",
            paramLabel = "N",
            description = "Runs of each process, of which the median counts (default: 5).")
    int repeats = 5;

    @Option(names = "--shrink", paramLabel = "N", description = "Use an Nth of the ranks, for a quick look.")
    int shrink = 1;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (repeats < 1 || shrink < 1) {
            throw new BadInputException((repeats < 1 ? "--repeats" : "--shrink") + " must be 1 or more");
        }
        List<Benchmarks.Case> cases = names.isEmpty()
                ? List.of(Benchmarks.Case.values())
                : names.stream().map(BenchmarkCommand::named).toList();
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
