package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.output.WholeFile;
import java.nio.file.Path;

/** Writes the profile of {@code --save}. */
final class SavedProfile {
    private SavedProfile() {}

    static void write(Path file, String text, Console console) {
        WholeFile.replace(file, text).ifPresent(copy -> console.log("The earlier profile is now in " + copy));
    }
}
