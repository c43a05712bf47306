package io.fabrictwin.exec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    @TempDir
    Path folder;

    @Test
    void itMergesSimulatedCheckedAndMeasuredRuns() {
        Path study = Cli.example("custom-collectives.yaml");
        Cli.run("simulate", study, "--out", folder.resolve("sim"));
        Cli.run("check", study, "--out", folder.resolve("check")).exited(1);
        Cli.run("import", Cli.example("measured/custom-collectives.csv"), "--out", folder.resolve("measured"))
                .exited(0);

        Cli merged = report("sim", "check", "measured", "sim").exited(1);

        assertThat(merged.out())
                .startsWith("“hold-inputs” is the fastest arm that is proved safe")
                .contains("Against the measurements, 9 points");
        assertThat(page()).content().contains("./twin simulate", "./twin check", "./twin import", "Race in “no-guard");
        assertThat(folder.resolve("report/report.pdf")).isNotEmptyFile();
    }

    @Test
    void theRangeOfTheDoorbellsCostOutlivesTheSimulation() {
        Cli.run("simulate", Cli.example("efa-doorbell.yaml"), "--out", folder.resolve("sim"))
                .exited(1);

        assertThat(report("sim").exited(1).out()).contains("The doorbell cost is assumed. From 131 ns to 13.1 µs");
        assertThat(folder.resolve("report/charts/sensitivity.svg")).content().contains("4 doorbells");
    }

    @Test
    void aValidationStandsAloneWithItsResiduals() {
        Cli.run(
                        "validate",
                        Cli.example("gin-udma.yaml"),
                        "--measured",
                        Cli.example("measured/gin-udma.csv"),
                        "--out",
                        folder.resolve("v"))
                .exited(0);

        assertThat(report("v").exited(0).out()).contains("The twin predicts 6 measured points");
        assertThat(page())
                .content()
                .contains("Error by size", "measured, used in the fit", "95% interval", "./twin validate");
    }

    @Test
    void aSearchKeepsItsWinnerAndItsLevers() {
        Cli.run(
                "explore",
                Cli.example("custom-collectives.yaml"),
                "--set",
                "workload.op=all-gather",
                "--minimize",
                "time_us",
                "--out",
                folder.resolve("e"));

        assertThat(report("e").out())
                .startsWith("The best safe choice is “hold-inputs”")
                .contains("would help most");
    }

    @Test
    void aFolderWithoutARunIsRefusedAndNothingIsWritten() throws IOException {
        assertThat(report("none").exited(2).err()).contains("none: no such folder");

        Files.createDirectory(folder.resolve("cut"));
        assertThat(report("cut").exited(2).err()).contains("there is no run.json");

        Files.writeString(folder.resolve("cut/run.json"), "{\"format_version\": 1, \"poi");
        assertThat(report("cut").exited(2).err()).contains("run.json", "damaged");
        assertThat(folder.resolve("report")).doesNotExist();
    }

    @Test
    void aCellThatWasEditedIntoNonsenseIsBadInput() throws IOException {
        Cli.run("simulate", Cli.example("ring.yaml"), "--set", "cluster.nodes=4", "--out", folder.resolve("sim"))
                .exited(0);
        Path file = folder.resolve("sim/run.json");
        Files.writeString(file, Files.readString(file).replace("\"ok\"", "\"fine\""));

        assertThat(report("sim").exited(2).err()).contains("sim", "damaged");
    }

    @Test
    void aHostThatCannotDrawTextStillGetsItsResults() throws IOException {
        ProcessBuilder command = Cli.process(
                List.of("-Djava.io.tmpdir=" + folder.resolve("nowhere")),
                "simulate",
                Cli.example("gin-udma.yaml"),
                "--out",
                folder.resolve("report"));

        Cli.finish(command).exited(0);

        assertThat(folder.resolve("report/results.csv")).isNotEmptyFile();
        assertThat(page())
                .content()
                .contains("from pipeline to port", "Java cannot draw text on this host")
                .doesNotContain("<svg");
    }

    private Path page() {
        return folder.resolve("report/report.html");
    }

    private Cli report(String... names) {
        return Cli.run(Stream.of(
                        Stream.of("report"),
                        Stream.of(names).map(folder::resolve),
                        Stream.of("--out", folder.resolve("report")))
                .flatMap(words -> words)
                .toArray());
    }
}
