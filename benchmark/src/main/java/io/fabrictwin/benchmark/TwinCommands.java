package io.fabrictwin.benchmark;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.RunJson;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The twin, started as a user starts it. */
final class TwinCommands {
    private final Path folder;
    private int commands;

    TwinCommands(Path folder) {
        this.folder = folder;
    }

    static List<String> java(String mainClass, String... arguments) {
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.concat(
                        Stream.of(java, "-Djava.awt.headless=true", "-cp", classPath, mainClass), Stream.of(arguments))
                .toList();
    }

    /** The command line that runs one of the twin's commands on a study, into a folder of its own. */
    List<String> command(String verb, String study, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("study-" + ++commands + ".yaml"), study);
        return command(verb, file, options);
    }

    List<String> onExample(String verb, String example, String... options) {
        Path home = Path.of(System.getProperty("twin.home", System.getProperty("twin.root", "")));
        return command(verb, home.toAbsolutePath().resolve("examples").resolve(example), options);
    }

    private List<String> command(String verb, Path study, String... options) {
        String launcher = System.getProperty("twin.launcher");
        List<String> command = new ArrayList<>(launcher == null ? java("io.fabrictwin.exec.Twin") : List.of(launcher));
        command.addAll(List.of(verb, study.toString()));
        command.addAll(List.of(options));
        command.addAll(List.of("--out", folder.resolve("out-" + ++commands).toString()));
        return command;
    }

    /** The first point's time, as a command that has run left it. */
    double micros(List<String> command) {
        Run run = RunJson.read(Path.of(command.get(command.size() - 1), RunJson.FILE));
        return run.points().get(0).outcome().rows().get(0).get(Columns.TIME_US);
    }
}
