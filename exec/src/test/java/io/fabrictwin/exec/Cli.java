package io.fabrictwin.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** One finished command, as a user sees it. */
public record Cli(int exit, String out, String err) {
    public static final Path ROOT = Path.of(System.getProperty("twin.root"));

    public static Cli run(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Twin.execute(
                new PrintWriter(out), new PrintWriter(err), words(args).toArray(String[]::new));
        return new Cli(exit, out.toString(), err.toString());
    }

    /** The command in a JVM of its own; {@code options} are that JVM's. */
    public static ProcessBuilder process(List<String> options, Object... args) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dtwin.home=" + ROOT));
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Twin.class.getName()));
        command.addAll(words(args));
        return new ProcessBuilder(command);
    }

    /** Runs any program to its end. The limit only keeps a stuck one from stalling the build. */
    public static Cli finish(ProcessBuilder command) {
        try {
            Path out = Files.createTempFile("twin", ".out");
            Path err = Files.createTempFile("twin", ".err");
            Process process = command.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                process.getOutputStream().close();
                assertThat(process.waitFor(8, TimeUnit.MINUTES))
                        .as("%s ends", command.command())
                        .isTrue();
                return new Cli(process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Path example(String name) {
        return ROOT.resolve("examples").resolve(name);
    }

    /** A CSV file that the twin wrote, read as any script would read it. */
    public static List<Map<String, String>> table(Path file) {
        try (CSVParser parser = CSVFormat.DEFAULT.builder().setHeader().get().parse(Files.newBufferedReader(file))) {
            return parser.stream().map(CSVRecord::toMap).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The error stream without the progress that comes before a sweep, which only a slow host shows. */
    public String messages() {
        return err.replaceAll("(?m)^(Reading|Compiling|Counting ops|Forecasting): .*\\R", "");
    }

    public Cli exited(int status) {
        assertThat(exit).as("the exit status after:%n%s%s", out, err).isEqualTo(status);
        assertThat(err).doesNotContain("\tat ");
        return this;
    }

    private static List<String> words(Object... args) {
        return Stream.of(args).map(String::valueOf).toList();
    }
}
