package io.fabrictwin.exec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.study.Profiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfilesCommandTest {
    @Test
    void everyParameterOfEveryBuiltInProfileIsShownWithItsSource() {
        String shown = Cli.run("profiles").exited(0).out();
        for (String name : Profiles.names()) {
            assertThat(shown).contains(name);
            assertThat(Profiles.load(name).settings()).allSatisfy(setting -> {
                assertThat(setting.basis()).as("%s of %s", setting.key(), name).isNotEqualTo(Basis.STATED);
                assertThat(setting.source()).isNotBlank();
                assertThat(shown).contains(setting.key(), setting.source());
            });
        }
    }

    @Test
    void onlyProfilesWithLogsClaimAFit() {
        assertThat(Profiles.load("ascend-roce").settings()).noneMatch(setting -> setting.basis() == Basis.FITTED);
        assertThat(Cli.run("profiles", "Ascend-RoCE").exited(0).out())
                .contains("ascend-roce:")
                .doesNotContain("h100-ib:");
        assertThat(Cli.run("profiles", "h100-ib").exited(0).out())
                .containsPattern("cluster.interconnect.rate +\\S+ +fitted +\\S");
    }

    @Test
    void aFileIsShownOverItsBase(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("mine.yaml"),
                "extends: ideal\ncluster.nic.port_rate: {value: 800Gb/s, datasheet: next year's NIC}\n");
        assertThat(Cli.run("profiles", file).exited(0).out())
                .containsPattern("port_rate +800Gb/s +datasheet +next year's NIC")
                .contains("cluster.nic.latency");
    }

    @Test
    void aMisspeltNameGetsTheRightOne() {
        assertThat(Cli.run("profiles", "h100-ub").exited(2).err()).contains("h100-ib");
    }
}
