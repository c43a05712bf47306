package io.fabrictwin.exec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
    @TempDir
    Path folder;

    private Path simulated(String name, String setting) {
        Cli.run(
                        "simulate",
                        Cli.example("gin-udma.yaml"),
                        "--arm",
                        "ib-cast-new",
                        "--set",
                        "cluster.gpus_per_node=1",
                        "--set",
                        setting,
                        "--no-report",
                        "--out",
                        folder.resolve(name))
                .exited(0);
        return folder.resolve(name);
    }

    @Test
    void resultFoldersAreComparedAndDiagnosedByTheirOwnStudy() {
        Path before = simulated("before", "seed=1");
        Path after = simulated("after", "cluster.slow={nic: node0/nic0, to: 30%}");
        Path out = folder.resolve("out");

        Cli.run("compare", after, before, "--out", out, "--no-report").exited(0);
        Cli.run("compare", before, after, "--out", out, "--no-report", "--tolerance", "500%")
                .exited(0);
        Cli ran = Cli.run("compare", before, after, "--out", out, "--diagnose").exited(1);

        assertThat(ran.out()).contains("slower at 3 of 3 points", "ib_write_bw");
        assertThat(ran.err()).contains("Trying cause 1 of");
        assertThat(Cli.table(out.resolve("comparison.csv"))).hasSize(3).allMatch(row -> "slower"
                .equals(row.get("verdict")));
        assertThat(Cli.table(out.resolve("diagnosis.csv")).get(0))
                .containsEntry("cause", "slow NIC")
                .containsEntry("setting", "cluster.slow={nic: node0/nic0, to: 30%}")
                .containsKeys("error_percent", "next_test");
        assertThat(out.resolve("charts/change.png")).exists();
        assertThat(out.resolve("charts/causes.png")).exists();

        Cli.run("compare", before, before, "--out", out, "--no-report").exited(0);
        assertThat(out.resolve("diagnosis.csv")).doesNotExist();
    }

    @Test
    void aDiagnosisOfATableNeedsTheHardware() {
        Path table = Cli.example("measured/gin-udma.csv");
        assertThat(Cli.run("compare", table, table, "--diagnose", "--out", folder)
                        .exited(2)
                        .err())
                .contains("cluster.profile");
    }

    @Test
    void whatOnlyADiagnosisReadsIsRefusedWithoutOne() {
        Path table = Cli.example("measured/gin-udma.csv");
        for (String option : List.of("--study", "--set")) {
            assertThat(Cli.run("compare", table, table, option, "x", "--out", folder)
                            .exited(2)
                            .err())
                    .contains(option, "add --diagnose");
        }
    }
}
