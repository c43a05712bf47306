package io.fabrictwin.exec.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
    @TempDir
    Path folder;

    @Test
    void theArchiveRunsAndKeepsItsClassDataOnEveryInstalledJavaFrom17() throws IOException {
        // Java 17 shares no class from a path with a space in it (JDK-8339460).
        Installation installation = Installation.unpack(false, folder).movedTo(folder);
        Path ours = Path.of(System.getProperty("java.home"));
        Set<Path> homes = new TreeSet<>(Set.of(ours.toRealPath()));
        try (Stream<Path> siblings = Files.list(ours.getParent())) {
            for (Path home : siblings.toList()) {
                Path release = home.resolve("release");
                if (Files.exists(release)
                        && Files.readString(release).matches("(?s).*JAVA_VERSION=\"(1[7-9]|[2-9]\\d).*")) {
                    homes.add(home.toRealPath());
                }
            }
        }
        for (Path home : homes) {
            ProcessBuilder shell = installation.shell("rm -rf out\n" + Manual.firstCommand());
            shell.environment().put("JAVA_HOME", home.toString());
            assertThat(Cli.finish(shell).exited(0).err()).doesNotContain("WARNING");
            installation.assertReportIn(installation.home());

            ProcessBuilder again = installation.shell("TWIN_JAVA_OPTS=-Xlog:class+load ./twin --version");
            again.environment().put("JAVA_HOME", home.toString());
            assertThat(Cli.finish(again).exited(0).out()).contains("exec.Twin source: shared objects file");
        }
    }

    @Test
    void classDataIsNotOfferedToAJavaUpgradedInPlace() throws IOException {
        Installation installation = Installation.unpack(false, folder);
        String starts = installation.run("""
                        export JAVA_HOME=$PWD/jdk
                        mkdir -p jdk/bin
                        cat >jdk/bin/java <<'JAVA'
                        #!/bin/bash
                        for option; do [[ $option == -XX:SharedArchiveFile=*.new ]] && touch "${option#*=}"; done
                        [[ $* == *SharedArchiveFile* ]] && echo shared || echo plain
                        JAVA
                        chmod +x jdk/bin/java
                        echo 'JAVA_VERSION="17.0.1"' >jdk/release
                        ./twin simulate
                        echo 'JAVA_VERSION="17.0.2"' >jdk/release
                        ./twin --version
                        ./twin simulate
                        """).exited(0).out();
        assertThat(starts.lines()).containsExactly("shared", "plain", "shared");
    }

    @Test
    void theSecondArchiveNeedsNoJavaAndNoRightToWriteInIt() throws IOException {
        Installation installation = Installation.unpack(true, folder);
        Path work = Files.createDirectory(folder.resolve("work"));
        boolean root = System.getProperty("user.name").equals("root");
        ProcessBuilder shell = installation.shell("""
                home=$PWD
                chmod -R a+rX "$WORK/.." && chmod a+w "$WORK" && chmod -R a-w .
                trap 'chmod -R u+w "$home"' EXIT
                cd "$WORK"
                $AS_USER "$home/twin" simulate "$home/examples/gin-udma.yaml"
                $AS_USER "$home/twin" report out/gin-udma --out slides
                """);
        shell.environment()
                .putAll(Map.of(
                        "WORK",
                        work.toString(),
                        "JAVA_HOME",
                        "/nowhere",
                        "AS_USER",
                        root ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : ""));
        Cli.finish(shell).exited(0);
        installation.assertReportIn(work);
        assertThat(work.resolve("slides/report.pdf")).isNotEmptyFile();
    }

    @Test
    void theArchiveCarriesProfilesCompletionAndNativeSources() throws IOException {
        Installation installation = Installation.unpack(false, folder);
        assertThat(installation.home().resolve("share/profiles/mi355x-pollara/hardware.yaml"))
                .isNotEmptyFile();
        assertThat(installation.home().resolve("lib/native/src/build.sh")).isNotEmptyFile();
        assertThat(installation
                        .run("source share/twin-completion.bash; complete -p twin")
                        .exited(0)
                        .out())
                .contains("_complete_twin");
    }
}
