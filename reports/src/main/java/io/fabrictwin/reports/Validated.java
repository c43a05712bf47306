package io.fabrictwin.reports;

import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.section.Accuracy;
import io.fabrictwin.reports.section.Setup;
import io.fabrictwin.validation.Validation;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A validation, and the simulation of its measured points.
 *
 * @param run kept under a name of its own, since its folder may hold the measured run's run.json
 */
record Validated(Validation validation, Run run) {
    private static final String RUN = "validation-run.json";

    static Optional<Validated> read(Path folder) {
        return Validation.read(folder).map(validation -> {
            String name = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
            Path file = folder.resolve(RUN);
            return new Validated(
                    validation,
                    Files.exists(file)
                            ? RunJson.read(file)
                            : Run.of(
                                    "sim",
                                    "",
                                    new StudySummary(name, "", List.of(), List.of(), List.of()),
                                    List.of(),
                                    List.of()));
        });
    }

    /** The points are left out: the validation has their figures. */
    void writeRun(Path folder) throws IOException {
        try (Writer out = Files.newBufferedWriter(folder.resolve(RUN))) {
            RunJson.write(Run.of(run.engine(), run.command(), run.study(), run.warnings(), List.of()), out);
        }
    }

    Accuracy accuracy() {
        return new Accuracy(validation, run.study().name());
    }

    List<Section> setup() {
        return Setup.sections(new Results(List.of(), List.of(run)));
    }
}
