package io.fabrictwin.exec.output;

import io.fabrictwin.model.HostException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.stream.IntStream;

/** Writes one file whole or not at all. */
public final class WholeFile {
    private WholeFile() {}

    public static void write(Path file, String text) {
        Path draft = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid() + ".part");
        try {
            try {
                Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
                Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new HostException(
                    "cannot write " + file + " (" + e + "); free some space, or choose another path", e);
        }
    }

    /** As {@link #write}. An earlier text may have been edited since, so it is kept, in the file that this returns. */
    public static Optional<Path> replace(Path file, String text) {
        String earlier = Files.exists(file) ? TextFiles.read(file, Limits.YAML_BYTES) : "";
        Optional<Path> copy = earlier.isBlank() || earlier.equals(text)
                ? Optional.empty()
                : IntStream.iterate(1, n -> n + 1)
                        .mapToObj(n -> file.resolveSibling(file.getFileName() + "." + n + ".bak"))
                        .filter(path -> !Files.exists(path))
                        .findFirst();
        copy.ifPresent(path -> write(path, earlier));
        write(file, text);
        return copy;
    }
}
