package io.fabrictwin.validation.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.pairing.Selection;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparerTest {
    private static final Path EXAMPLES = Path.of(System.getProperty("twin.root"), "examples");

    private static Comparison compare(String study, String measured, Double tolerance) {
        return Lab.COMPARER
                .compare(Lab.pair(Lab.study(study), measured), tolerance)
                .comparison();
    }

    @Test
    void theBuiltInProfileMeetsAllTwelveGinFiguresAndWasFittedToTheOldArmsAlone() {
        Pairing pairing = Pairing.of(
                Study.load(EXAMPLES.resolve("gin-udma.yaml")),
                Measurements.read(List.of(EXAMPLES.resolve("measured/gin-udma.csv"))),
                Selection.ALL);
        Comparison comparison = Lab.COMPARER.compare(pairing, 3.0).comparison();
        assertThat(comparison.points())
                .hasSize(12)
                .allMatch(
                        point -> (point.role() == Role.FITTED) == point.series().endsWith("old"));
        assertThat(comparison.passes()).isTrue();
        assertThat(comparison.ranking().reversals()).isEmpty();
    }

    @Test
    void anErrorIsSimulatedOverMeasured() {
        // On `ideal`, 1 MB takes 20 us and 2 us more to arrive.
        Comparison comparison = compare(
                "cluster: {profile: ideal, nodes: 2}\nworkload: {kind: ping-pong}",
                "bytes,time_us\n1MB,20\n1MB,22\n1MB,44\n",
                20.0);
        assertThat(comparison.points())
                .extracting(point -> Math.round(point.errorPercent().orElseThrow()))
                .containsExactly(10L, 0L, -50L);
        assertThat(comparison.errors().orElseThrow().describe()).isEqualTo("3 points: median error 10.0%, worst 50.0%");
        assertThat(comparison.pastTolerance()).hasSize(1);
    }

    @Test
    void armsInTheWrongOrderAreNamedUnlessTheirSpreadHidesIt() {
        String measured = "arm,bytes,time_us,spread_percent\nold,64M,2000,%d\nnew,64M,2200,1\n";
        assertThat(compare(Lab.GIN, measured.formatted(1), null).ranking().reversals())
                .singleElement()
                .asString()
                .startsWith("new took 10.0% longer than old");
        assertThat(compare(Lab.GIN, measured.formatted(15), null).ranking()).isEqualTo(new Ranking(1, 1, List.of()));
    }

    @Test
    void aHangThatTheTwinDoesNotShowFails() {
        Comparison comparison = compare(Lab.GIN, "arm,bytes,status,time_us\nold,1M,hang,\n", null);
        assertThat(comparison.passes()).isFalse();
        assertThat(comparison.verdicts()).contains("The statuses disagree at 1 of 1 points.");
    }
}
