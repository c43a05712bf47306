package io.fabrictwin.validation.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.study.Profiles;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.compare.Interval;
import io.fabrictwin.validation.pairing.Pairing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CalibratorTest {
    private static final String PIPELINE = "cluster.nic.pipeline_rate";
    private static final String PORT = "cluster.nic.port_rate";
    private static final String ROUND = "cluster.gin.round_cost";
    private static final Study TRUTH = Lab.study(Lab.GIN, PIPELINE + "=28GB/s", PORT + "=45GB/s", ROUND + "=40us");

    @TempDir
    Path folder;

    private static CalibrationSummary.Fitted fitted(Calibration calibration, String key) {
        return calibration.fitted().stream()
                .filter(each -> each.key().equals(key))
                .findFirst()
                .orElseThrow(() -> new AssertionError(key + " is not among " + calibration.fitted()));
    }

    private static void assertRate(Calibration calibration, String key, double truth) {
        assertThat(Rate.parse(fitted(calibration, key).value())).as(key).isCloseTo(truth, withinPercentage(2));
    }

    private Study startingFrom(String values) throws IOException {
        return Lab.study(
                Lab.GIN,
                "cluster.profile="
                        + Files.writeString(folder.resolve("start.yaml"), "extends: mi355x-pollara\n" + values));
    }

    /** From most of these starts one rate hides the other. */
    @Test
    void recoversTheRatesFromAStartThatIsOffByTwo() throws IOException {
        int seed = 0;
        for (double pipeline : new double[] {14, 56}) {
            for (double port : new double[] {22.5, 90}) {
                for (List<String> keys : List.of(List.<String>of(), List.of(PIPELINE, PORT, ROUND))) {
                    // Without the PCIe links' limits, only the port can explain the new arm.
                    Study start = startingFrom(
                            "nic: {pipeline_rate: %sGB/s, port_rate: %sGB/s, pcie_rate: unlimited}\ngpu.pcie_rate: unlimited\ngin.round_cost: %dus"
                                    .formatted(pipeline, port, port > 45 ? 20 : 80));
                    if (port < 45) {
                        // A profile's rate is a ceiling. One that is given with --fit is a start.
                        start = start.with(PORT + "=" + port + "GB/s");
                    }
                    Calibration calibration = Lab.CALIBRATOR.fit(
                            Lab.pair(start, Lab.measure(TRUTH, 0.01, seed++)),
                            port < 45 ? List.of(PIPELINE, PORT, ROUND) : keys);
                    assertRate(calibration, PIPELINE, 28e9);
                    assertRate(calibration, PORT, 45e9);
                    assertThat(calibration.holdOut().medianPercent()).isLessThan(2);
                }
            }
        }
    }

    @Test
    void intervalsCoverTheTruthAboutNineteenTimesInTwenty() {
        Study start = Lab.study(Lab.GIN, PIPELINE + "=14GB/s", PORT + "=90GB/s", ROUND + "=80us");
        Map<String, Double> truths = Map.of(PIPELINE, 28e9, PORT, 45e9, ROUND, 40e6);
        int runs = Integer.getInteger("coverage.runs", 40);
        int covered = 0;
        for (int seed = 0; seed < runs; seed++) {
            Calibration calibration = Lab.CALIBRATOR.fit(
                    Lab.pair(start, Lab.measure(TRUTH, 0.02, 7919L * seed)), List.of(PIPELINE, PORT, ROUND));
            for (String key : truths.keySet()) {
                ToDoubleFunction<String> value = key.equals(ROUND) ? Time::parse : Rate::parse;
                CalibrationSummary.Fitted fit = fitted(calibration, key);
                covered += new Interval(value.applyAsDouble(fit.low()), value.applyAsDouble(fit.high()))
                                .covers(truths.get(key))
                        ? 1
                        : 0;
            }
        }
        System.out.println("The intervals covered the truth " + covered + " times in " + 3 * runs);
        assertThat(covered / (3.0 * runs)).isBetween(0.90, 0.99);
    }

    @Test
    void wildRowsAreNamedAndDoNotMoveTheFit() {
        String measured = Lab.measure(TRUTH, 0.005, 1) + "old,48M,20000\nnew,96M,700\n";
        Calibration calibration =
                Lab.CALIBRATOR.fit(Lab.pair(Lab.study(Lab.GIN), measured), List.of("nic.pipeline_rate", PORT, ROUND));
        assertRate(calibration, PIPELINE, 28e9);
        assertRate(calibration, PORT, 45e9);
        assertThat(calibration.outliers())
                .extracting(outlier -> outlier.split(" ")[0])
                .containsExactly("log.txt:18", "log.txt:19");
    }

    @Test
    void whatTheRowsCannotDetermineKeepsItsValueAndIsListed() {
        Calibration calibration =
                Lab.CALIBRATOR.fit(Lab.pair(Lab.study(Lab.GIN), Lab.measure(TRUTH, 0.01, 2), "old"), List.of());
        assertThat(calibration.fitted())
                .extracting(CalibrationSummary.Fitted::key)
                .containsExactly(PIPELINE, ROUND);
        assertThat(calibration.undetermined())
                .contains(new CalibrationSummary.Undetermined(PORT, "50GB/s", "no measured point is bound by it"))
                .anyMatch(each -> each.key().equals("cluster.nic.latency")
                        && each.reason().endsWith(ROUND));
    }

    @Test
    void aRateThatMustOnlyBeFastEnoughGetsABound() {
        Study start = Lab.study(Lab.GIN, PIPELINE + "=10GB/s", PORT + "=45GB/s");
        Calibration calibration =
                Lab.CALIBRATOR.fit(Lab.pair(start, Lab.measure(TRUTH, 0, 0), "new"), List.of(PIPELINE, ROUND));
        assertThat(fitted(calibration, PIPELINE).high()).isEqualTo("unlimited");
        // Two pipelines must fill the port, less its headers.
        assertRate(calibration, PIPELINE, 45e9 * 4096 / (4096 + 82) / 2);
    }

    @Test
    void aSlowMpiIsNotTakenForSlowHardware() {
        String study =
                "cluster: {profile: h100-ib, nodes: 2}\nworkload: {kind: ping-pong, api: mpi, memory: host}\nsweep: {workload.bytes: [1, 64, 4K, 64K, 1M, 4M]}";
        Calibration calibration = Lab.CALIBRATOR.fit(
                Lab.pair(Lab.study(study), Lab.measure(Lab.study(study, "cluster.mpi.rate=3GB/s"), 0.005, 3)),
                List.of());
        assertRate(calibration, "cluster.mpi.rate", 3e9);
        assertThat(calibration.undetermined())
                .anyMatch(each -> each.reason().equals("it could be the limit in place of cluster.mpi.rate"));
    }

    @Test
    void rowsFromRunFitTheExecutorsCostsAndNeverMixWithOthers() {
        String measured = Lab.measure(
                        Lab.study(Lab.GIN, "policy.poster=executor", "cluster.executor.round_cost=30us"), 0.005, 4)
                .replace("time_us", "time_us,engine")
                .replaceAll("(\\d)\n", "$1,native\n");
        Calibration calibration = Lab.CALIBRATOR.fit(Lab.pair(Lab.study(Lab.GIN), measured), List.of());
        assertThat(calibration.after().medianPercent()).isLessThan(1);
        assertThat(calibration.fitted())
                .allMatch(each ->
                        each.key().startsWith("cluster.executor.") || each.key().equals(PIPELINE));
        assertThatThrownBy(() -> Lab.CALIBRATOR.fit(Lab.pair(Lab.study(Lab.GIN), measured + "old,1M,90,\n"), List.of()))
                .hasMessageContaining("never mixes");
    }

    @Test
    void keysThatCannotBeFittedAreRefused() {
        Pairing pairing = Lab.pair(Lab.study(Lab.GIN), "arm,bytes,time_us\nold,1M,90\nold,4M,200\n");
        Map.of(
                        List.of("cluster.nic.pipline_rate"), PIPELINE,
                        List.of("cluster.nic.pipelines"), "only a cluster's times, rates and efficiencies",
                        List.of(PIPELINE, ROUND), "need more than 2 measured rows")
                .forEach((keys, message) -> assertThatThrownBy(() -> Lab.CALIBRATOR.fit(pairing, keys))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void theSavedProfileExtendsItsBaseAndKeepsWhatTheFitRestedOn() throws IOException {
        Study start = startingFrom("nic.mtu: 2048").with(PORT + "=45GB/s");
        Calibration calibration =
                Lab.CALIBRATOR.fit(Lab.pair(start, Lab.measure(TRUTH, 0.01, 5)), List.of(PIPELINE, ROUND));
        Path saved = Lab.save(calibration, folder.resolve("a: b/ours.yaml"));
        assertThat(saved).content().contains("extends: \"../start.yaml\"");
        assertThat(Profiles.load(saved.toString()).settings())
                .extracting(each -> each.key() + " " + each.value().text() + " " + each.basis() + " " + each.source())
                .contains(
                        "cluster.nic.mtu 2048 STATED ",
                        PORT + " 45GB/s ASSUMED given to calibrate",
                        PIPELINE + " " + fitted(calibration, PIPELINE).value() + " FITTED log.txt");
        assertThatThrownBy(() -> Lab.save(calibration, folder.resolve("start.yaml")))
                .hasMessageContaining("cannot replace it");
        assertThatThrownBy(() -> Lab.save(calibration, Files.writeString(folder.resolve("notes.yaml"), "mine")))
                .hasMessageContaining("so it stays");
    }

    private static String log(Study truth, int nodes) {
        return Lab.measure(truth.with("cluster.nodes=" + nodes), 0.01, nodes)
                .replace("\n", ",log" + nodes + "," + nodes + "\n")
                .replaceFirst(",log.*", ",source,cluster.nodes");
    }

    @Test
    void noLinkIsFittedAboveItsStatedRate() throws IOException {
        Study start = startingFrom("nic.port_rate: 200Gb/s");
        for (List<String> keys : List.of(List.<String>of(), List.of(PORT, ROUND))) {
            Calibration calibration = Lab.CALIBRATOR.fit(Lab.pair(start, Lab.measure(TRUTH, 0.01, 6), "new"), keys);
            assertThat(calibration.fitted()).isEmpty();
            assertThat(calibration.pairing().warnings())
                    .anyMatch(warning -> warning.contains(PORT)
                            && warning.contains("above the 25GB/s")
                            && warning.contains("keeps its starting values"));
        }
    }

    @Test
    void anotherAlgorithmIsTriedBeforeTheHardwareIsBent() {
        // The library takes a ring here, though on two nodes a tree sends far less through the NICs.
        Study study = Lab.study("""
                cluster: {profile: a100-slingshot, nodes: 2}
                workload: {kind: collective, op: all-reduce}
                sweep: {workload.bytes: [256M, 512M, 1G]}
                """);
        Calibration calibration =
                Lab.CALIBRATOR.fit(Lab.pair(study, Lab.measure(study.with("env.NCCL_ALGO=Tree"), 0.005, 7)), List.of());
        assertThat(calibration.pairing().warnings()).anyMatch(warning -> warning.contains("fitted as Tree"));
        assertThat(calibration.fitted()).noneMatch(each -> each.key().endsWith("network_efficiency"));
        assertThat(calibration.after().medianPercent()).isLessThan(2);
    }

    @Test
    void logsAreHeldOutWholeAndAFitThatHarmsOneIsRejected() {
        Study study = Lab.study(Lab.GIN);
        String slow = log(study.with(PIPELINE + "=20GB/s"), 2);
        Calibration alike =
                Lab.CALIBRATOR.fit(Lab.pair(study, slow + log(study.with(PIPELINE + "=20GB/s"), 3), "old"), List.of());
        assertThat(alike.logsHeldOut()).isEqualTo(2);
        assertThat(alike.holdOut().medianPercent()).isLessThan(2);
        assertRate(alike, PIPELINE, 20e9);

        Calibration unlike = Lab.CALIBRATOR.fit(Lab.pair(study, slow + slow + log(study, 3), "old"), List.of());
        assertThat(unlike.fitted()).isEmpty();
        assertThat(unlike.pairing().warnings()).anyMatch(warning -> warning.contains("a fit to the other logs"));
    }
}
