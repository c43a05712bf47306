package io.fabrictwin.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.model.study.Profile;
import io.fabrictwin.model.study.Profiles;
import io.fabrictwin.model.units.Rate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CalibrationCommandsTest {
    private static final Path STUDY = Cli.example("gin-udma.yaml");
    private static final Path MEASURED = Cli.example("measured/gin-udma.csv");

    /** 1.5 us and 10 GB/s. */
    private static final String OSU = """
            # OSU MPI Latency Test v7.3
            # Size Latency (us)
            8 1.50
            1000 1.60
            10000 2.50
            100000 11.50
            1000000 101.50
            4000000 401.50
            """;

    @TempDir
    Path folder;

    @Test
    void validateWritesTheContractsColumnsAndHoldsToItsTolerance() {
        Cli.run("validate", STUDY, "--measured", MEASURED, "--tolerance", "3%", "--out", folder)
                .exited(0);
        List<Map<String, String>> rows = Cli.table(folder.resolve("validation.csv"));
        assertThat(rows).hasSize(12).allSatisfy(row -> assertThat(Double.parseDouble(row.get("error_percent")))
                .isCloseTo(
                        100
                                * (Double.parseDouble(row.get("simulated_time_us"))
                                                / Double.parseDouble(row.get("measured_time_us"))
                                        - 1),
                        within(1e-5)));
        assertThat(rows.get(0))
                .containsEntry("arm", "default-old")
                .containsEntry("bytes", "4194304")
                .containsEntry("role", "fitted");
        assertThat(folder.resolve("report.html")).content().contains("predicted");

        Cli slower = Cli.run(
                "validate",
                "--measured",
                MEASURED,
                STUDY,
                "--tolerance",
                "3",
                "--set",
                "cluster.nic.port_rate=300Gb/s",
                "--out",
                folder);
        assertThat(slower.exited(1).out()).contains("6 of 12 errors are past the tolerance of 3%");
    }

    @Test
    void aLogWithNoStudyBecomesAProfileWhosePredictionsCarryIntervals() throws IOException {
        Path log = Files.writeString(folder.resolve("osu.log"), OSU);
        Path profile = folder.resolve("ours.yaml");
        Cli calibrate = Cli.run(
                        "calibrate",
                        "--measured",
                        log,
                        "--set",
                        "cluster.profile=ideal",
                        "--save",
                        profile,
                        "--out",
                        folder.resolve("fit"))
                .exited(0);
        assertThat(calibrate.out()).contains("Hold-out", "not determined");
        assertThat(calibrate.err()).contains("Fitting");

        Path study = Files.writeString(
                folder.resolve("study.yaml"),
                "cluster: {profile: ours.yaml, nodes: 2}\nworkload: {kind: ping-pong, api: mpi}\nsweep: {workload.bytes: [2MB, 8MB]}");
        Cli.run("simulate", study, "--out", folder.resolve("sim")).exited(0);
        List<Map<String, String>> rows = Cli.table(folder.resolve("sim/results.csv"));
        assertThat(201.5)
                .isBetween(
                        Double.valueOf(rows.get(0).get("time_us_low")),
                        Double.valueOf(rows.get(0).get("time_us_high")));
        assertThat(rows).extracting(row -> row.get("extrapolated").isEmpty()).containsExactly(true, false);
    }

    @Test
    void validatingIntoAnImportLeavesItsMeasurementsAlone() throws IOException {
        Cli.run("import", MEASURED, "--out", folder).exited(0);
        String run = Files.readString(folder.resolve("run.json"));
        Cli.run("validate", STUDY, "--measured", folder, "--arm", "ib-cast-new", "--out", folder)
                .exited(0);
        assertThat(folder.resolve("run.json")).hasContent(run);
        assertThat(Cli.run("import", MEASURED, "--out", folder).exited(2).err()).contains("never overwritten");
    }

    @Test
    void badArgumentsAreRefusedWithTheirMend() {
        assertThat(Cli.run("validate", "--measured", MEASURED).exited(2).err()).contains("--set cluster.profile=");
        assertThat(Cli.run("validate", STUDY, "--measured", MEASURED, "--tolerance", "0.05")
                        .exited(2)
                        .err())
                .contains("0.05% or 5%");
        assertThat(Cli.run("refit", folder.resolve("none")).exited(2).err()).contains("no such folder");
    }

    @Test
    void refitRewritesAPartAndRefusesOneThatWouldMissItsFigures() throws IOException {
        Path out = folder.resolve("out");
        String table = Files.readString(MEASURED);
        Object[] refit = {"refit", folder, "--profile", "mi355x-pollara", "--part", "gin", "--out", out};
        Files.writeString(folder.resolve("gin-udma.csv"), table.replace("46.6", "40"));
        assertThat(Cli.run(refit).exited(1).out()).contains("missed");
        assertThat(out).doesNotExist();

        Files.writeString(folder.resolve("gin-udma.csv"), table.replace("30.2", "30.5"));
        assertThat(Cli.run(refit).exited(0).err()).contains("is skipped, for want of");
        Profile refitted = Profiles.load(out.resolve("mi355x-pollara/gin.yaml").toString());
        assertThat(refitted.calibrations()).hasSize(1);
        assertThat(Rate.parse(refitted.settings().get(0).value().text())).isBetween(31.1e9, 31.5e9);
    }
}
