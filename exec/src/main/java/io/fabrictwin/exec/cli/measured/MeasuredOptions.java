package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Overrides;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.study.Profiles;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.pairing.Selection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measured files, and the study that says what they do not. */
public final class MeasuredOptions {
    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "STUDY",
            description = "The study's YAML file. A benchmark's log needs none, given --set cluster.profile=NAME.")
    @Nullable
    Path file;

    @Option(
            names = "--measured",
            required = true,
            arity = "1..*",
            paramLabel = "FILE",
            description = "Logs, tables or results folders: anything that import reads.")
    List<Path> measured = new ArrayList<>();

    @Mixin
    Overrides overrides;

    @Option(names = "--min-bytes", paramLabel = "SIZE", description = "Leave out smaller measured sizes.")
    String minBytes = "0";

    @Option(names = "--max-bytes", paramLabel = "SIZE", description = "Leave out larger measured sizes.")
    @Nullable
    String maxBytes;

    /** Pairs the rows with the study's points, and logs what was taken from where. */
    public Pairing pair(Console console) {
        List<Path> files = new ArrayList<>(measured);
        Path studyFile = file;
        // A study that is typed last lands among the measured files.
        if (studyFile == null
                && files.size() > 1
                && files.get(files.size() - 1).toString().matches("(?i).*\\.ya?ml")) {
            studyFile = files.remove(files.size() - 1);
        }
        Selection selection = new Selection(
                overrides.arms(),
                size("--min-bytes", minBytes),
                maxBytes == null ? Long.MAX_VALUE : size("--max-bytes", maxBytes));
        Study study = studyFile == null ? Study.parse("", Path.of(nameOf(files.get(0)))) : Study.load(studyFile);
        Measurements measurements = console.read(files);
        if (studyFile == null) {
            requireProfile(overrides.assignments(), "a study");
        }
        Study changed = study.with(overrides.assignments().toArray(String[]::new));
        Pairing pairing = console.prepare(
                "Compiling", measurements.rows().size(), "rows", () -> Pairing.of(changed, measurements, selection));
        Comparisons.log(console, pairing.notes(), pairing.warnings());
        return pairing;
    }

    /** @param instead the other way in which this command can be told the hardware */
    static void requireProfile(List<String> assignments, String instead) {
        if (assignments.stream().noneMatch(set -> set.matches("(?is)\\s*cluster(\\.profile)?\\s*=.*"))) {
            throw new BadInputException("name the hardware to simulate: give " + instead
                    + ", or --set cluster.profile=NAME with a profile's file or one of "
                    + String.join(", ", Profiles.names()));
        }
    }

    /** What to call results that have no study. */
    static String nameOf(Path measured) {
        return String.valueOf(measured.toAbsolutePath().normalize().getFileName())
                .replaceFirst("(?<=.)\\.\\w{1,5}$", "");
    }

    private static long size(String option, String text) {
        return Key.of("size", Types.SIZE, "").parse(new Node.Scalar(text, Origin.of(option)));
    }
}
