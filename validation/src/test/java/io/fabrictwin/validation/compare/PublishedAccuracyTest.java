package io.fabrictwin.validation.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.units.Size;
import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.measured.Measurements;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.pairing.Selection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the built-in profiles' errors on the published measurements that they were fitted to. */
class PublishedAccuracyTest {
    private static final Path TABLES = Path.of(System.getProperty("twin.root", ".."), "validation/measured/published");
    private static final long LARGE = 255 * Size.MIB;

    /** Each limit is the median error in percent when it was last set, and a little room. */
    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(textBlock = """
            # table,     family,    below 256 MiB, from 256 MiB
            collectives, mi355x-a,  6, 1.5
            collectives, mi355x-b,  9, 4
            collectives, mi300x,    26, 1.5
            collectives, mi325x,    , 1.5
            collectives, h100-ib,   6, 3
            collectives, h100-host, 11, 3
            collectives, h200-gcp,  6, 2.5
            collectives, p5,        4, 3
            collectives, alps,      6, 2.5
            collectives, polaris,   6, 2
            collectives, b300,      , 4.5
            collectives, gb200,     , 2
            nics,        mi355x-a,  12,
            nics,        p5,        3,
            """)
    void theMedianErrorStaysWithinItsLimit(
            String table, String family, @Nullable Double small, @Nullable Double large) {
        List<Measurement> rows = Measurements.read(List.of(TABLES.resolve(table + ".csv"))).rows().stream()
                .filter(row -> family.equals(row.row().cells().get("family")))
                .filter(row -> !row.row().cells().containsKey("left_out"))
                .toList();
        Comparison comparison = Lab.COMPARER
                .compare(
                        Pairing.of(
                                Lab.study("cluster.profile: ideal"),
                                new Measurements(rows, List.of(), List.of()),
                                Selection.ALL),
                        null)
                .comparison();
        assertThat(comparison.statusMismatches()).isEmpty();
        Map<Boolean, List<ComparedPoint>> bySize =
                comparison.points().stream().collect(Collectors.partitioningBy(point -> point.bytes() >= LARGE));
        SoftAssertions.assertSoftly(softly -> bySize.forEach((isLarge, points) -> ErrorSummary.of(points)
                .ifPresent(errors -> softly.assertThat(errors.medianPercent())
                        .as("%s %s 256 MiB", family, isLarge ? "from" : "below")
                        .isLessThanOrEqualTo(isLarge ? large : small))));
    }
}
