package io.fabrictwin.validation.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.validation.Lab;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosticianTest {
    private static final HiddenCauses LAB =
            new HiddenCauses("mi355x-pollara", 2, "1K, 8K, 64K, 256K, 1M, 2M, 4M, 8M, 16M, 32M, 64M");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            slow NIC | cluster.slow={nic: node1/nic1, to: 40%}
            straggler | workload.straggler.delay=8us
            fewer channels | env.NCCL_MAX_NCHANNELS=1
            """)
    void aHiddenCauseIsAmongTheFirstThreeAndItsSettingReproducesIt(String name, String setting) {
        CauseRanking ranking = LAB.diagnose(7, setting);
        RankedCause found = ranking.causes().stream()
                .limit(3)
                .filter(each -> each.cause().name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError(ranking.rows()));
        assertThat(found.fit()).isEqualTo(RankedCause.Fit.FITS);
        List<Point> truth = LAB.healthy().with(setting).points();
        List<Point> guess = LAB.healthy().with(found.cause().setting()).points();
        for (int i = 0; i < truth.size(); i++) {
            assertThat(Lab.micros(guess.get(i)) / Lab.micros(truth.get(i))).isBetween(0.92, 1.08);
        }
        RankedCause.Check check = found.check().orElseThrow();
        Point test = LAB.healthy().points().get(0).assigning(check.test().settings());
        assertThat(Lab.micros(test)).isEqualTo(check.healthyUs());
        assertThat(check.confusedWith()).isEmpty();
    }

    @Test
    void twoHealthyLogsGiveNoCause() {
        assertThat(LAB.diagnose(11).causes()).isEmpty();
    }

    @Test
    void aLogThatIsAFifthSlowerAtEverySizeFitsNoCause() {
        String slower = LAB.healthy().points().stream()
                .map(point -> point.coordinates().get(Columns.BYTES) + "," + 1.2 * Lab.micros(point))
                .collect(Collectors.joining("\n", "bytes,time_us\n", "\n"));
        CauseRanking ranking = LAB.diagnose(Lab.measure(LAB.healthy(), 0, 0), slower);
        assertThat(ranking.fitting()).isEmpty();
        assertThat(ranking.sentences().get(0)).startsWith("No single cause");
    }
}
