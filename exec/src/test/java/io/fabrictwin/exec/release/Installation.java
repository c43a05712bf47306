package io.fabrictwin.exec.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A copy of the product in a folder of its own, used through a shell as a user would. */
record Installation(Path home) {
    static Installation unpack(boolean withRuntime, Path folder) throws IOException {
        String name = "fabric-twin-" + Version.product();
        String machine = Cli.finish(new ProcessBuilder("uname", "-m")).out().strip();
        Path archive = Cli.ROOT.resolve("exec/target/" + name + (withRuntime ? "-linux-" + machine : "") + ".tar.gz");
        assumeTrue(
                !withRuntime
                        || Files.exists(archive)
                        || Files.isDirectory(Path.of(System.getProperty("java.home"), "jmods")),
                "this JDK cannot make a runtime");
        Path spaced = Files.createDirectories(folder.resolve("my tools"));
        Cli.finish(new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", spaced.toString()))
                .exited(0);
        return new Installation(spaced.resolve(name));
    }

    Installation movedTo(Path folder) throws IOException {
        return new Installation(Files.move(home, folder.resolve(home.getFileName())));
    }

    ProcessBuilder shell(String script) {
        ProcessBuilder shell = new ProcessBuilder("bash", "-ec", script).directory(home.toFile());
        shell.environment().put("XDG_CACHE_HOME", home.resolveSibling("cache").toString());
        return shell;
    }

    Cli run(String script) {
        return Cli.finish(shell(script));
    }

    void assertReportIn(Path folder) {
        assertThat(Cli.table(folder.resolve("out/gin-udma/results.csv"))).hasSize(12);
        assertThat(folder.resolve("out/gin-udma/report.html")).content().contains("<svg", "pipeline to port");
    }
}
