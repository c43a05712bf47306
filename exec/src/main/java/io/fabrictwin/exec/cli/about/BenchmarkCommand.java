package io.fabrictwin.exec.cli.about;

import io.fabrictwin.model.HostException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** In a clone the launcher starts the benchmark's own module instead, so this only answers in an installed archive. */
@Command(
        name = "benchmark",
        description = "Time the twin as a whole process, beside SimGrid. It runs from a clone of the sources.",
        footer = {"", "Example:", "  twin benchmark ring incast"})
public final class BenchmarkCommand implements Callable<Integer> {
    @Unmatched
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() {
        throw new HostException("the benchmark is not in the archives. In a clone of the sources, run: "
                + ("./twin benchmark " + String.join(" ", arguments)).strip());
    }
}
