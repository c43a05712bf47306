package io.fabrictwin.exec.desktop;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Replaces a user's file whole or not at all, through its links and with its permissions. */
final class Replacement {
    @FunctionalInterface
    interface Filler {
        void fill(Path draft) throws IOException;
    }

    private Replacement() {}

    static void write(Path file, Filler filler) {
        try {
            boolean exists = Files.exists(file);
            Path target = exists ? file.toRealPath() : file;
            if (exists && (!Files.isWritable(target) || !Files.isRegularFile(target))) {
                throw new BadInputException(file + ": this cannot be written to; choose another name");
            }
            Path draft = target.resolveSibling(".twin-" + UUID.randomUUID() + ".part");
            try {
                if (exists) {
                    Files.copy(target, draft, StandardCopyOption.COPY_ATTRIBUTES);
                }
                filler.fill(draft);
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new HostException(
                    "cannot write " + file + " (" + e + "); free some space, or choose another folder", e);
        }
    }
}
