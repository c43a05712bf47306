package io.fabrictwin.validation.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.compare.Role;
import io.fabrictwin.validation.pairing.Pairing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PredictionsTest {
    @TempDir
    Path folder;

    private static Row predict(Path profile, String... sets) {
        Study study = Lab.study(Lab.GIN, "cluster.profile=" + profile).with(sets);
        return Predictions.evaluate(study.points().get(0), Lab.SIMULATOR).rows().get(0);
    }

    private Path calibrated(double noise, long seed) throws IOException {
        Study study = Lab.study(Lab.GIN);
        return Lab.save(
                Lab.CALIBRATOR.fit(
                        Lab.pair(study, Lab.measure(study, noise, 1000 * seed)),
                        List.of("nic.pipeline_rate", "gin.round_cost")),
                folder.resolve(noise + ".yaml"));
    }

    @Test
    void calibratedOnTheOldArmsTheTwinPredictsTheNewOnes() throws IOException {
        Path examples = Path.of(System.getProperty("twin.root"), "examples");
        Study study = Study.load(examples.resolve("gin-udma.yaml"));
        String measured = Files.readString(examples.resolve("measured/gin-udma.csv"));
        Study offByTwo = study.with("cluster.profile="
                + Files.writeString(
                        folder.resolve("start.yaml"),
                        "extends: mi355x-pollara\nnic.pipeline_rate: 15GB/s\ngin.round_cost: 110us"));
        Path saved = Lab.save(
                Lab.CALIBRATOR.fit(Lab.pair(offByTwo, measured, "default-old", "ib-cast-old"), List.of()),
                folder.resolve("old.yaml"));

        Pairing newArms = Lab.pair(study.with("cluster.profile=" + saved), measured, "default-new", "ib-cast-new");
        assertThat(Lab.COMPARER.compare(newArms, null).comparison().points())
                .hasSize(6)
                .allSatisfy(point -> {
                    assertThat(point.role()).isEqualTo(Role.PREDICTED);
                    assertThat(point.measuredUs())
                            .isBetween(point.interval().low(), point.interval().high());
                    assertThat(point.interval().high() / point.simulatedUs()).isLessThan(1.05);
                });
    }

    @Test
    void intervalsHoldMostFreshMeasurementsAndWidenWithTheNoise() throws IOException {
        int held = 0;
        for (int seed = 0; seed < 8; seed++) {
            Study study = Lab.study(Lab.GIN, "cluster.profile=" + calibrated(0.04, seed));
            held += (int) Lab.COMPARER
                    .compare(Lab.pair(study, Lab.measure(Lab.study(Lab.GIN), 0.04, 1000L * seed + 500)), null)
                    .comparison()
                    .points()
                    .stream()
                    .filter(point -> point.interval().covers(point.measuredUs()))
                    .count();
        }
        assertThat(held / (8 * 16.0)).isGreaterThan(0.92);
        ToDoubleFunction<Row> width = row -> Math.log(row.get(Columns.TIME_US_HIGH) / row.get(Columns.TIME_US_LOW));
        assertThat(width.applyAsDouble(predict(calibrated(0.04, 1)))
                        / width.applyAsDouble(predict(calibrated(0.01, 1))))
                .isBetween(3.0, 5.0);
    }

    @Test
    void whatLiesOutsideTheMeasurementsIsMarked() throws IOException {
        Path profile = calibrated(0.01, 1);
        assertThat(predict(profile, "workload.bytes=100M").find(Columns.EXTRAPOLATED))
                .isEmpty();
        assertThat(predict(profile, "workload.bytes=1K").get(Columns.EXTRAPOLATED))
                .isEqualTo("size below 64 KiB");
        Row large = predict(profile, "workload.bytes=1G", "cluster.nodes=128");
        assertThat(large.get(Columns.EXTRAPOLATED)).isEqualTo("size above 128 MiB; ranks above 2");
        assertThat(large.get(Columns.TIME_US))
                .isStrictlyBetween(large.get(Columns.TIME_US_LOW), large.get(Columns.TIME_US_HIGH));
        assertThat(predict(profile, "workload.kind=ping-pong").cells())
                .containsEntry("extrapolated", "workload not measured")
                .doesNotContainKey("time_us_low");
    }

    @Test
    void aProfileThatWasNeverCalibratedClaimsNoInterval() {
        assertThat(predict(Path.of("ideal"), "workload.kind=ping-pong").cells())
                .doesNotContainKeys("time_us_low", "extrapolated");
    }

    @Test
    void aDamagedRecordNamesItsLine() throws IOException {
        Path profile = calibrated(0.01, 1);
        Files.writeString(profile, Files.readString(profile).replaceFirst(" +shift: .*\n", ""));
        assertThatThrownBy(() -> predict(profile))
                .isInstanceOf(BadInputException.class)
                .hasMessageMatching(".*yaml:\\d+: .*'shift'.*");
    }

    @Test
    void hardwareThatWasNotMeasuredIsMarkedAndLosesItsNarrowInterval() throws IOException {
        Path builtIn = Path.of("mi355x-pollara");
        String[] measured = {"cluster.gpus_per_node=8", "workload.bytes=16M"};
        assertThat(predict(builtIn, measured).cells())
                .containsKey("time_us_low")
                .doesNotContainKey("extrapolated");
        assertThat(predict(builtIn, measured[0], measured[1], "cluster.nic.port_rate=50GB/s")
                        .cells())
                .doesNotContainKey("extrapolated");
        assertThat(predict(
                                builtIn,
                                measured[0],
                                measured[1],
                                "cluster.nic.port_rate=800Gb/s",
                                "cluster.nic.pipelines=4")
                        .cells())
                .containsEntry("extrapolated", "nic.pipelines, nic.port_rate changed")
                .doesNotContainKey("time_us_low");
        assertThat(predict(Files.writeString(folder.resolve("ours.yaml"), "extends: mi355x-pollara"), measured)
                        .cells())
                .containsEntry("extrapolated", "cluster not measured")
                .doesNotContainKey("time_us_low");
    }

    @Test
    void aCollectivesIntervalWidensWithItsDistanceFromTheMeasurements() throws IOException {
        Study study = Lab.study("""
                cluster: {profile: h100-ib, nodes: 2, gpus_per_node: 1}
                workload: {kind: collective, op: all-reduce}
                sweep: {workload.bytes: [256M, 384M, 512M, 768M, 1G]}
                """);
        Path profile = Lab.save(
                Lab.CALIBRATOR.fit(
                        Lab.pair(study, Lab.measure(study, 0.005, 1)), List.of("collectives.network_efficiency")),
                folder.resolve("ours.yaml"));
        Function<String, Row> at = set -> Predictions.evaluate(
                        study.with("cluster.profile=" + profile, set).points().get(0), Lab.SIMULATOR)
                .rows()
                .get(0);
        ToDoubleFunction<String> width =
                set -> at.apply(set).get(Columns.TIME_US_HIGH) / at.apply(set).get(Columns.TIME_US_LOW);
        double measured = width.applyAsDouble("cluster.nodes=2");
        assertThat(measured).isLessThan(1.1);
        assertThat(width.applyAsDouble("cluster.nodes=8"))
                .isStrictlyBetween(measured, width.applyAsDouble("cluster.nodes=256"));
        assertThat(width.applyAsDouble("cluster.nic.port_rate=800Gb/s")).isGreaterThan(1.15);
        assertThat(width.applyAsDouble("workload.bytes=1M")).isGreaterThan(1.5);
        assertThat(at.apply("workload.op=all-to-all").get(Columns.EXTRAPOLATED)).isEqualTo("all-to-all not measured");
    }

    @Test
    void theOrderInWhichTheDriverIsAssumedToCreateQueuePairsIsNamed() {
        Function<String, List<String>> notes = policy -> Lab.study(Lab.GIN, "env.RCCL_IB_UDMA_POLICY=" + policy)
                .points()
                .get(0)
                .plan()
                .notes();
        assertThat(notes.apply("DriverDefault")).anyMatch(note -> note.contains("assumed order of creation"));
        assertThat(notes.apply("ChannelAffinity")).noneMatch(note -> note.contains("assumed order of creation"));
    }
}
