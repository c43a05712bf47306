package io.fabrictwin.validation.refit;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.YamlReader;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.fit.JointFit;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.pairing.Selection;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The table of other people's collectives, and the parameters that are fitted to it. */
final class PublishedTable {
    static final String FILE = "validation/measured/published/collectives.csv";
    static final String PART = "collectives";

    private static final Column<String> FAMILY = Column.text("family");
    /** Why a row stays out of the fit. */
    private static final Column<String> LEFT_OUT = Column.text("left_out");

    private static final String LARGER_SCALE = "larger scale";
    private static final String TRACE_LOGGING = "trace logging";

    private PublishedTable() {}

    static Pairing read(Path file) {
        // Each row names its own profile.
        return Pairing.of(
                Study.parse("cluster.profile: ideal", Path.of("refit")),
                Measurements.read(List.of(file)),
                Selection.ALL);
    }

    static List<JointFit.Shared> parameters() {
        String name = PART + ".yaml";
        Node recipe = YamlReader.document(Parts.resource(Recipe.class, name).orElseThrow(), "refit/" + name);
        return recipe.entries(name).stream()
                .flatMap(profile -> profile.value().entries(profile.key()).stream()
                        .map(start -> new JointFit.Shared(
                                profile.key() + "/" + name, "cluster." + start.key(), start.value())))
                .toList();
    }

    static String ownerOf(JointFit.Shared parameter) {
        return parameter.file().substring(0, parameter.file().indexOf('/'));
    }

    static String family(MeasuredPoint row) {
        return row.measurement().row().get(FAMILY);
    }

    static boolean isFitted(MeasuredPoint row) {
        return row.measurement().row().find(LEFT_OUT).isEmpty();
    }

    /** Whether the row is kept back to test a calibration on its family's smaller scales. */
    static boolean isLargerScale(MeasuredPoint row) {
        return row.measurement().row().find(LEFT_OUT).equals(Optional.of(LARGER_SCALE));
    }

    /** Whether the run is known to be unlike a user's, so that its error says nothing of the model. */
    static boolean isAbnormal(MeasuredPoint row) {
        return row.measurement().row().find(LEFT_OUT).equals(Optional.of(TRACE_LOGGING));
    }

    static Pairing only(Pairing pairing, Predicate<MeasuredPoint> wanted) {
        return pairing.withRows(pairing.rows().stream().filter(wanted).toList());
    }
}
