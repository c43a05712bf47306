package io.fabrictwin.validation.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.pairing.Selection;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the errors on published MoE times that no cost was fitted to. */
class MoeAccuracyTest {
    private static final Path TABLE =
            Path.of(System.getProperty("twin.root", ".."), "validation/measured/published/moe.csv");

    @ParameterizedTest(name = "{0}")
    @CsvSource({"wire-bound, 4, 7", "efa-ep32, 19, 43"})
    void theErrorsStayWithinTheirLimits(String family, double median, double worst) {
        // Larger rows take seconds each, and are limited by the same things.
        List<Measurement> rows = Measurements.read(List.of(TABLE)).rows().stream()
                .filter(row -> family.equals(row.row().cells().get("family")))
                .filter(row -> count(row, "cluster.nodes") <= 4)
                .filter(row -> count(row, "cluster.nodes") * count(row, "workload.tokens") <= 8192)
                .toList();
        Comparison comparison = Lab.COMPARER
                .compare(
                        Pairing.of(
                                Lab.study("cluster.profile: ideal"),
                                new Measurements(rows, List.of(), List.of()),
                                Selection.ALL),
                        null)
                .comparison();
        ErrorSummary errors = ErrorSummary.of(comparison.points()).orElseThrow();
        assertThat(errors.points()).isEqualTo(rows.size());
        assertThat(errors.medianPercent()).isLessThanOrEqualTo(median);
        assertThat(errors.worstPercent()).isLessThanOrEqualTo(worst);
    }

    private static int count(Measurement row, String column) {
        return Integer.parseInt(row.row().cells().get(column));
    }
}
