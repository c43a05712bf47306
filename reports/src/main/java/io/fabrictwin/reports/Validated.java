package io.fabrictwin.reports;

import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.reports.analysis.Results;
import io.fabrictwin.reports.document.Section;
import io.fabrictwin.reports.section.Accuracy;
import io.fabrictwin.reports.section.Setup;
import io.fabrictwin.validation.Validation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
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
            StudySummary unknown = new StudySummary(name, "", List.of(), List.of(), List.of());
            return new Validated(
                    validation,
                    Objects.requireNonNullElseGet(
                            Extras.readRun(folder.resolve(RUN)),
                            () -> Run.of("sim", "", unknown, List.of(), List.of())));
        });
    }

    /** The points are left out: the validation has their figures. */
    void writeRun(Path folder) throws IOException {
        Extras.writeRun(
                Run.of(run.engine(), run.command(), run.study(), run.warnings(), List.of()), folder.resolve(RUN));
    }

    Accuracy accuracy() {
        String profile = results()
                .fixedValue(Catalog.PROFILE.name())
                .map(name -> " on " + name)
                .orElse("");
        return new Accuracy(validation, run.study().name() + profile);
    }

    List<Section> setup() {
        return Setup.sections(results());
    }

    private Results results() {
        return new Results(List.of(), List.of(run));
    }
}
