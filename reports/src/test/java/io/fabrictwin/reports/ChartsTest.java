package io.fabrictwin.reports;

import static io.fabrictwin.reports.Runs.checked;
import static io.fabrictwin.reports.Runs.figure;
import static io.fabrictwin.reports.Runs.madeUp;
import static io.fabrictwin.reports.Runs.point;
import static io.fabrictwin.reports.Runs.simulated;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.LineChart;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartsTest {
    @ParameterizedTest
    @CsvSource({
        "gin-udma, bandwidth time utilisation timeline",
        "efa-doorbell, time doorbells finding timeline",
        "custom-collectives, time finding utilisation",
        "weight-sync-check, time delays bytes memory traffic finding"
    })
    void eachCaseHasItsChartsAndNoLabelCoversAnother(String example, String names) {
        List<Figure> figures = Report.of(List.of(simulated(example), checked(example)))
                .document()
                .figures();

        assertThat(figures).extracting(Figure::name).contains(names.split(" ")).doesNotHaveDuplicates();
        figures.forEach(Labels::assertLegible);
    }

    @Test
    void axesCarryUnitsAndSizesAreLogarithmic() {
        assertThat(Labels.texts(figure(Report.of(List.of(simulated("gin-udma"))), "bandwidth")))
                .contains("Bandwidth (GB/s)", "Size (log scale)", "4 MiB", "16 MiB", "64 MiB");
    }

    @Test
    void intervalsExtrapolationsAndMeasurementsAreInTheLegend() {
        Row bounded = Row.EMPTY
                .with(Columns.TIME_US, 20.0)
                .with(Columns.TIME_US_LOW, 18.0)
                .with(Columns.TIME_US_HIGH, 23.0)
                .with(Columns.EXTRAPOLATED, "size");
        Run twin = madeUp(
                "sim",
                List.of(
                        point("a", 1024, 10),
                        point(Row.EMPTY.with(Columns.ARM, "a").with(Columns.BYTES, 4096L), bounded)));
        Run measured = madeUp("native", List.of(point("a", 1024, 11)));

        assertThat(Labels.texts(figure(Report.of(List.of(twin, measured)), "time")))
                .contains("95% interval", "extrapolated", "measured");
    }

    @Test
    void seedsAreABandAndShortCutsAreNamed() {
        Row seeded = Row.EMPTY
                .with(Columns.TIME_US, 20.0)
                .with(Columns.TIME_US_MIN, 15.0)
                .with(Columns.TIME_US_MAX, 40.0)
                .with(Columns.FIDELITY, "streamed");
        Report report = Report.of(List.of(madeUp(
                "sim",
                List.of(
                        point("a", 1024, 10),
                        point(Row.EMPTY.with(Columns.ARM, "a").with(Columns.BYTES, 4096L), seeded)))));

        LineChart chart = (LineChart) figure(report, "time").drawing();
        assertThat(chart.series().get(0).line().get(1))
                .extracting(LineChart.Dot::low, LineChart.Dot::high)
                .containsExactly(15.0, 40.0);
        assertThat(Labels.texts(figure(report, "time")))
                .contains("best to worst seed")
                .doesNotContain("95% interval");
        assertThat(String.join(" ", report.conclusion()))
                .contains("from 15 µs to 40 µs", "short cuts at 1 of 2 points (streamed)");
    }

    @Property(tries = 60, seed = "9")
    void anyRowsGiveLegibleCharts(@ForAll long seed) {
        Random random = new Random(seed);
        int arms = 1 + random.nextInt(random.nextBoolean() ? 3 : 14);
        long[] sizes = random.longs(1 + random.nextInt(6), 0, 1L << (1 + random.nextInt(44)))
                .distinct()
                .toArray();
        double scale = Math.pow(10, random.nextInt(14) - 4);
        double spread = List.of(0.0, 1e-7, 0.5, 12.0).get(random.nextInt(4));
        List<PointResult> points = new ArrayList<>();
        for (int arm = 0; arm < arms; arm++) {
            String name = "a long name ".repeat(random.nextInt(4) * random.nextInt(6)) + arm;
            for (long size : sizes) {
                points.add(
                        point(name, size, random.nextInt(8) == 0 ? 0 : scale * Math.exp(spread * random.nextDouble())));
            }
        }
        Report report = Report.of(List.of(madeUp(random.nextBoolean() ? "sim" : "native", points)));

        assertThat(report.conclusion()).noneMatch(sentence -> sentence.matches("(?i).*\\b(nan|inf|null)\\b.*"));
        report.document().figures().forEach(Labels::assertLegible);
    }
}
