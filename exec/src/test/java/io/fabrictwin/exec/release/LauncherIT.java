package io.fabrictwin.exec.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
    @Test
    void aFreshSourceTreeBuildsOnFirstUseAndAgainOnlyAfterAChange(@TempDir Path folder) throws IOException {
        Installation clone = new Installation(Files.createDirectory(folder.resolve("my clone")));
        ProcessBuilder copy =
                clone.shell("tar -C \"$FROM\" --exclude=target --exclude=.git --exclude=./out -cf - . | tar -xf -");
        copy.environment().put("FROM", Cli.ROOT.toString());
        Cli.finish(copy).exited(0);

        assertThat(clone.run(Manual.firstCommand()).exited(0).err()).contains("building");
        clone.assertReportIn(clone.home());

        Cli elsewhere = clone.run("ln -s \"$PWD/twin\" ../linked; cd ..; ./linked profiles ideal")
                .exited(0);
        assertThat(elsewhere.err()).doesNotContain("building");

        Path profile =
                clone.home().resolve("model/src/main/resources/io/fabrictwin/model/profiles/ideal/hardware.yaml");
        Files.writeString(profile, Files.readString(profile).replaceFirst("description: .*", "description: Edited."));
        assertThat(clone.run("./twin profiles ideal").exited(0).out()).contains("Edited.");
    }
}
