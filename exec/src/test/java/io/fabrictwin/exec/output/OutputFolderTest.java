package io.fabrictwin.exec.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFolderTest {
    @TempDir
    Path out;

    private void write(boolean measured, String results) {
        OutputFolder.forResults(out, measured).write(staging -> {
            Files.writeString(staging.resolve("results.csv"), results);
            Files.writeString(staging.resolve("report.html"), "page of " + results);
        });
    }

    private List<String> files() throws IOException {
        try (Stream<Path> all = Files.walk(out)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> out.relativize(file).toString())
                    .filter(name -> !name.matches("\\.twin-(files|lock)"))
                    .toList();
        }
    }

    @Test
    void differentResultsMoveTheEarlierOnesAside() {
        write(false, "first");
        write(false, "second");
        assertThat(out.resolve("results.csv")).hasContent("second");
        assertThat(out.resolve("earlier/1/results.csv")).hasContent("first");
        assertThat(out.resolve("earlier/1/report.html")).hasContent("page of first");
    }

    @Test
    void theSameResultsLeaveNoCopy() throws IOException {
        write(false, "same");
        write(false, "same");
        assertThat(files()).containsExactlyInAnyOrder("results.csv", "report.html");
    }

    @Test
    void aUsersFilesAndEditsSurvive() throws IOException {
        write(false, "same");
        Files.writeString(out.resolve("notes.txt"), "mine");
        Files.writeString(out.resolve("report.html"), "edited");
        write(false, "same");
        assertThat(out.resolve("notes.txt")).hasContent("mine");
        assertThat(out.resolve("earlier/1/report.html")).hasContent("edited");
    }

    @Test
    void measurementsAreNeverOverwritten() {
        write(true, "measured");
        assertThatThrownBy(() -> write(false, "simulated"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("measured results");
        assertThat(out.resolve("results.csv")).hasContent("measured");
    }

    @Test
    void aForeignResultsFileIsNeverOverwritten() throws IOException {
        Files.writeString(out.resolve("results.csv"), "theirs");
        assertThatThrownBy(() -> write(false, "ours"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("another --out");
        assertThat(out.resolve("results.csv")).hasContent("theirs");
    }

    @Test
    void aFullDiskLeavesTheEarlierResultsAndNothingElse() throws IOException {
        write(false, "first");
        assertThatThrownBy(() -> OutputFolder.forResults(out, false).write(staging -> {
                    Files.writeString(staging.resolve("results.csv"), "half");
                    Files.write(Path.of("/dev/full"), new byte[1]);
                }))
                .isInstanceOf(HostException.class)
                .hasMessageContaining("No space left");
        assertThat(files()).containsExactlyInAnyOrder("results.csv", "report.html");
        assertThat(out.resolve("results.csv")).hasContent("first");
    }

    @Test
    void runsAtOnceEachKeepAWholeSet() throws IOException {
        IntStream.range(0, 8).parallel().forEach(run -> write(false, "run " + run));
        Set<String> kept = new HashSet<>();
        for (String name : files()) {
            if (name.endsWith("results.csv")) {
                String results = Files.readString(out.resolve(name));
                assertThat(out.resolve(name).resolveSibling("report.html")).hasContent("page of " + results);
                kept.add(results);
            }
        }
        assertThat(kept).hasSize(8);
    }

    @Test
    void aListOfFilesThatPointsOutsideMovesNothingThere() throws IOException {
        Path inner = Files.createDirectory(out.resolve("inner"));
        Files.writeString(out.resolve("neighbour"), "mine");
        Files.writeString(inner.resolve(".twin-files"), "derived\n1 ../neighbour\n");
        OutputFolder.forResults(inner, false).write(staging -> Files.writeString(staging.resolve("results.csv"), "x"));
        assertThat(out.resolve("neighbour")).hasContent("mine");
    }
}
