package io.fabrictwin.exec.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.exec.Installed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every {@code sh} block of the manual, from the unpacked archive. A line that ends in "# exit 1" must do so. */
class ManualIT {
    @TempDir
    static Path folder;

    private static Installation installation;

    @BeforeAll
    static void unpack() throws IOException {
        installation = Installation.unpack(false, folder);
    }

    static List<String> pagesWithCommands() throws IOException {
        List<String> pages = new ArrayList<>();
        for (String page : Manual.pages()) {
            if (!Manual.blocks(page, "sh").isEmpty()) {
                pages.add(page);
            }
        }
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pagesWithCommands")
    void thePagesCommandsWork(String page) throws IOException {
        String script = String.join("", Manual.blocks(page, "sh"))
                .replaceAll("(?m)\\s+# exit (\\d)\\b.*$", " && exit 99 || [ \\$? = $1 ]");
        // Maven is what is running this test.
        Cli ran = installation.run("mvn() { :; }\nrm -rf out\nset -xo pipefail\n" + script);
        Installed.require(ran.exit() != 3 || !ran.err().contains("Install"), ran.err());
        ran.exited(0);
    }

    @Test
    void theLibraryExampleCompilesAndRunsAgainstTheJars() throws IOException {
        Files.writeString(
                installation.home().resolve("Example.java"),
                Manual.blocks("docs/library.md", "java").get(0));
        // 1 MiB at 50 GB/s, and 2 us to cross.
        assertThat(installation.run("java -cp 'lib/*' Example.java").exited(0).out())
                .startsWith("22.97152");
        Files.writeString(
                installation.home().resolve("Overlap.java"),
                Manual.blocks("docs/library.md", "java").get(1));
        assertThat(installation.run("java -cp 'lib/*' Overlap.java").exited(0).out())
                .startsWith("17004.0");
    }
}
