package io.fabrictwin.exec.cli;

import io.fabrictwin.exec.output.FileNames;
import io.fabrictwin.exec.output.OutputFolder;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --out}, {@code --no-report} and {@code --json}. By default a command writes beside {@code simulate}'s folder: {@code out/NAME-check}. */
public final class OutOption {
    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The folder to write to. Default: under out/, named after the study.")
    @Nullable
    Path folder;

    @Option(names = "--no-report", description = "Write the results only, with no report and no charts.")
    boolean noReport;

    @Option(names = "--json", description = "Print the result rows as JSON. The table goes to standard error.")
    boolean json;

    /** The folder that the user named, if any. */
    public Optional<Path> named() {
        return Optional.ofNullable(folder);
    }

    /** For a command that writes results.csv. */
    public OutputFolder results(String name, String command) {
        return OutputFolder.forResults(path(name, command), false).drawing(!noReport);
    }

    /** For measurements, which nothing overwrites: each gets a new default folder. */
    public OutputFolder measurements(String name, String command) {
        Path path = path(name, command);
        for (int n = 2; folder == null && !OutputFolder.takesResults(path); n++) {
            path = path(name, command + "-" + n);
        }
        return OutputFolder.forResults(path, true).drawing(!noReport);
    }

    /** For a command that writes only a report or a comparison, which may join results already there. */
    public OutputFolder report(String name, String command) {
        return OutputFolder.forReport(path(name, command)).drawing(!noReport);
    }

    private Path path(String name, String command) {
        return folder != null
                ? folder
                : Path.of("out", FileNames.safe(name) + (command.equals("simulate") ? "" : "-" + command));
    }
}
