package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.output.WholeFile;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Writes the profile of {@code --save}. */
final class SavedProfile {
    private SavedProfile() {}

    /** An earlier profile may have been edited since it was saved, so it is kept. */
    static void write(Path file, String text, Console console) {
        String earlier = Files.exists(file) ? TextFiles.read(file, Limits.YAML_BYTES) : "";
        if (!earlier.isBlank() && !earlier.equals(text)) {
            Path copy = IntStream.iterate(1, n -> n + 1)
                    .mapToObj(n -> file.resolveSibling(file.getFileName() + "." + n + ".bak"))
                    .filter(path -> !Files.exists(path))
                    .findFirst()
                    .orElseThrow();
            WholeFile.write(copy, earlier);
            console.log("The earlier profile is now in " + copy);
        }
        WholeFile.write(file, text);
    }
}
