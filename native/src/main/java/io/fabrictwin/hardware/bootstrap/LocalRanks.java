package io.fabrictwin.hardware.bootstrap;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The ranks that the lead started itself. */
final class LocalRanks {
    private static final int LOG_LINES = 40;
    private static final int SIGNALLED = 128;

    private final Path logs;
    private final List<Process> processes = new CopyOnWriteArrayList<>();

    LocalRanks(Path logs) {
        this.logs = logs;
    }

    void start(ProcessBuilder command) throws IOException {
        processes.add(command.redirectErrorStream(true)
                .redirectOutput(log(processes.size()).toFile())
                .start());
    }

    boolean exist() {
        return !processes.isEmpty();
    }

    /** How a child ended, with the start of what it printed; empty while it lives. */
    Optional<String> fate(int index) {
        Process process = processes.get(index);
        if (process.isAlive()) {
            return Optional.empty();
        }
        int status = process.exitValue();
        String ending =
                status > SIGNALLED ? "was killed by signal " + (status - SIGNALLED) : "exited with status " + status;
        try {
            String said = new String(Files.readAllBytes(log(index)), StandardCharsets.UTF_8)
                    .lines()
                    .limit(LOG_LINES)
                    .collect(Collectors.joining("\n"))
                    .strip();
            return Optional.of(said.isEmpty() ? ending : ending + ", saying: " + said);
        } catch (IOException e) {
            return Optional.of(ending);
        }
    }

    void kill() {
        processes.forEach(Process::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }

    private Path log(int index) {
        return logs.resolve(index + ".log");
    }
}
