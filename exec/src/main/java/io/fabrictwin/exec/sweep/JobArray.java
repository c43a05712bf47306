package io.fabrictwin.exec.sweep;

import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Shell;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/** A Slurm job array whose tasks each run this command on one shard of the sweep. */
public final class JobArray {
    private final Path logs;
    private final List<String> arguments;
    private final int tasks;
    private final List<String> sbatchOptions;

    /** @param arguments the twin's own, to which each task adds its {@code --shard} */
    public JobArray(Path folder, List<String> arguments, int tasks, List<String> sbatchOptions) {
        this.logs = folder.resolve("slurm").toAbsolutePath();
        this.arguments = arguments;
        this.tasks = tasks;
        this.sbatchOptions = sbatchOptions;
    }

    public Path logs() {
        return logs;
    }

    /** No user's text goes into an #SBATCH line, whose quoting is not the shell's. */
    public String script() {
        String launcher = System.getProperty("twin.launcher");
        List<String> command = new ArrayList<>(
                launcher != null
                        ? List.of(launcher)
                        : List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-cp",
                                System.getProperty("java.class.path"),
                                "io.fabrictwin.exec.Twin"));
        command.add(arguments.get(0));
        return "#!/bin/sh\n#SBATCH --job-name=fabric-twin\n#SBATCH --array=0-" + (tasks - 1)
                + "\n"
                + "cd " + Shell.quote(Path.of("").toAbsolutePath().toString()) + " || exit 3\n"
                + "exec " + Shell.join(command) + " --shard \"$SLURM_ARRAY_TASK_ID\" "
                + Shell.join(arguments.subList(1, arguments.size())) + "\n";
    }

    /** Returns what sbatch said. The caller judges success by the points that the tasks left. */
    public String submitAndWait() {
        Path script;
        try {
            script = Files.writeString(
                    Files.createTempFile(Files.createDirectories(logs), "sweep-", ".sbatch"), script());
        } catch (IOException e) {
            throw OutputFolder.cannotWrite(logs, e);
        }
        // Slurm expands % anywhere in the path.
        String output = "--output=" + logs.toString().replace("%", "%%") + "/task-%A-%a.log";
        List<String> command = Stream.of(List.of("sbatch", "--wait", output), sbatchOptions, List.of(script.toString()))
                .flatMap(List::stream)
                .toList();
        try {
            Process sbatch = new ProcessBuilder(command)
                    .directory(logs.toFile())
                    .redirectErrorStream(true)
                    .start();
            String said = new String(sbatch.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                    .strip()
                    .replace('\n', ' ');
            return said + "; sbatch exited with " + sbatch.waitFor();
        } catch (IOException e) {
            throw new HostException(
                    "--slurm needs sbatch, which did not start; run this on a Slurm login node, or leave --slurm out",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("stopped waiting for Slurm");
        }
    }
}
