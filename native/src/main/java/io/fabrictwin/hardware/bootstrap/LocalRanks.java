package io.fabrictwin.hardware.bootstrap;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The ranks that the lead started itself. */
final class LocalRanks {
    private static final int LOG_LINES = 40;
    private static final int SIGNALLED = 128;
    private static final int SECONDS_TO_EXIT = 2;

    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<String>> fates = new CopyOnWriteArrayList<>();

    /** Completes with how the process ended, and the start of what it printed. */
    CompletableFuture<String> start(ProcessBuilder command) throws IOException {
        Process process = command.redirectErrorStream(true).start();
        processes.add(process);
        CompletableFuture<String> fate =
                CompletableFuture.supplyAsync(() -> awaitEnd(process), task -> Daemons.start("output", task));
        fates.add(fate);
        return fate;
    }

    private static String awaitEnd(Process process) {
        String said = "";
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            said = output.lines()
                    .limit(LOG_LINES)
                    .collect(Collectors.joining("\n"))
                    .strip();
            output.transferTo(Writer.nullWriter());
        } catch (IOException | UncheckedIOException e) {
            // Killing the process closes the stream.
        }
        int status = process.onExit().join().exitValue();
        String ending =
                status > SIGNALLED ? "was killed by signal " + (status - SIGNALLED) : "exited with status " + status;
        return said.isEmpty() ? ending : ending + ", saying: " + said;
    }

    /** How a rank ended whose connection has just been lost; empty if it is not one of these, or lives on. */
    Optional<String> fate(int index) {
        return index < fates.size()
                ? fates.get(index)
                        .thenApply(Optional::of)
                        .completeOnTimeout(Optional.empty(), SECONDS_TO_EXIT, TimeUnit.SECONDS)
                        .join()
                : Optional.empty();
    }

    boolean exist() {
        return !processes.isEmpty();
    }

    void kill() {
        processes.forEach(Process::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }
}
