package io.fabrictwin.exec.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.exec.Installed;
import io.fabrictwin.exec.Twin;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DesktopTest {
    @TempDir
    Path folder;

    @Test
    void aUserGoesFromOpeningAStudyToExportingAChart() throws IOException {
        Installed.program("Xvfb");
        Installed.require(
                Files.exists(Path.of(System.getProperty("java.home"), "lib", "libawt_xawt.so")),
                "this Java is headless");
        String text = Files.readString(Cli.example("gin-udma.yaml"))
                .replaceFirst("contexts: 4.*", "contexts: 4 # as in the benchmark");
        Path study = Files.writeString(folder.resolve("study.yaml"), text.replace("\n", "\r\n"));
        Process xvfb = new ProcessBuilder(
                        "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1440x900x24")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader number = xvfb.inputReader()) {
            String display = ":" + number.readLine();
            session(display, "review").exited(0);
            session(display, "recover").exited(0);
        } finally {
            xvfb.destroy();
        }

        assertThat(ImageIO.read(folder.resolve("slide.png").toFile()).getWidth())
                .isEqualTo(1920);
        assertThat(folder.resolve("slide.svg")).content().contains("Bandwidth by size", "ib-cast-new");
        assertThat(study).content().contains("nodes: 4", "# as in the benchmark");
        assertThat(folder.resolve("state/fabric-twin/unsaved")).isEmptyDirectory();
        assertThat(folder.resolve("review/report.pdf")).isNotEmptyFile();
        assertThat(folder.resolve("why/diagnosis.csv")).content().contains("slow NIC");
        assertThat(Cli.run("report", folder.resolve("pinned"), "--no-report")
                        .exited(0)
                        .out())
                .contains("its baseline");
        assertThat(Cli.table(folder.resolve("pinned/baseline.csv"))).hasSize(12);

        Cli.run("simulate", folder.resolve("review/study.yaml"), "--out", folder.resolve("again"))
                .exited(0);
        assertThat(folder.resolve("review/results.csv")).hasSameTextualContentAs(folder.resolve("again/results.csv"));
    }

    @Test
    void withNoDisplayItSaysSoAndExits3() {
        ProcessBuilder command = Cli.process(List.of(), "desktop", Cli.example("gin-udma.yaml"));
        command.environment().remove("DISPLAY");

        assertThat(Cli.finish(command).exited(3).err()).contains("no display");
    }

    @Test
    void aMissingStudyIsBadInput() {
        assertThat(Cli.run("desktop", folder.resolve("none.yaml")).exited(2).err())
                .contains("none.yaml: no such file");
    }

    private Cli session(String display, String part) {
        ProcessBuilder command = Cli.process(List.of("-Dtwin.root=" + Cli.ROOT, "-Dfile.encoding=UTF-8"), folder, part);
        command.command().replaceAll(word -> word.equals(Twin.class.getName()) ? WindowSession.class.getName() : word);
        command.environment().put("DISPLAY", display);
        command.environment().put("XDG_STATE_HOME", folder.resolve("state").toString());
        return Cli.finish(command);
    }
}
