package io.fabrictwin.exec.output;

import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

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
}
