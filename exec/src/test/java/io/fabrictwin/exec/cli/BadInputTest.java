package io.fabrictwin.exec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class BadInputTest {
    private static final String STUDY = """
            cluster:
              profile: mi355x-pollara
              nodes: 2
            workload:
              kind: gin-put
              bytes: 4MiB
            """;

    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("s.yaml"), text);
    }

    private Object[] simulate(Path study) {
        return new Object[] {"simulate", study, "--out", folder.resolve("out")};
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            nodes: 2 | nodez: 2 | s.yaml:3 | cluster.nodes
            nodes: 2 | profile: ideal | s.yaml:3 | duplicate key
            4MiB | 4 parsecs | s.yaml:6 | not a unit
            nodes: 2 | nodes: 0 | s.yaml:3 | from 1 to
            nodes: 2 | nodes: 1 | s.yaml:3 | needs a second node
            mi355x-pollara | mi355-pollara | s.yaml:2 | mi355x-pollara
            cluster: | cluster:\u00a0x | s.yaml: | line 1 has a no-break space
            """)
    void aSlipNamesTheFileTheLineAndTheMend(String right, String wrong, String place, String mend) throws IOException {
        Cli refused = Cli.run(simulate(file(STUDY.replace(right, wrong)))).exited(2);
        assertThat(refused.messages()).contains(place, mend).hasLineCount(1);
        assertThat(refused.out()).isEmpty();
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void anEmptyProfileIsNotTakenForDefaults() throws IOException {
        Files.writeString(folder.resolve("p.yaml"), "\n");
        assertThat(Cli.run(simulate(file(STUDY.replace("mi355x-pollara", "p.yaml"))))
                        .exited(2)
                        .err())
                .contains("p.yaml", "empty");
    }

    @Test
    void aNewerFormatIsRefusedBeforeItsUnknownKeys() throws IOException {
        assertThat(Cli.run(simulate(file("novelty: 1\nformat_version: 2\n" + STUDY)))
                        .exited(2)
                        .err())
                .contains("format", "2")
                .doesNotContain("novelty");
    }

    static Stream<String> pastALimit() {
        String hundred = IntStream.rangeClosed(1, 100).boxed().toList().toString();
        StringBuilder aliases = new StringBuilder("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
        for (int level = 1; level < 12; level++) {
            aliases.append("a%d: &a%d %s\n".formatted(level, level, Collections.nCopies(9, "*a" + (level - 1))));
        }
        return Stream.of(
                STUDY.replace("nodes: 2", "nodes: 1000000"),
                STUDY
                        + "sweep: {cluster.nodes: %s, workload.contexts: %s, workload.puts: %s, seed: %s}"
                                .formatted(hundred, hundred, hundred, hundred),
                STUDY.replace("nodes: 2", "nodes: 8192") + "  pattern: all-pairs\n  puts: 100000\n",
                "name: " + "[".repeat(100_000),
                aliases.toString(),
                "#".repeat(Limits.YAML_BYTES + 1));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("pastALimit")
    void inputPastALimitIsRefusedInASmallHeap(String study) throws IOException {
        assertThat(Cli.finish(Cli.process(List.of("-Xmx256m"), simulate(file(study))))
                        .exited(2)
                        .err())
                .containsIgnoringCase("limit");
    }

    @Test
    void aRunTooLargeForTheHeapSaysWhatToChange() throws IOException {
        Path study = file(STUDY.replace("nodes: 2", "nodes: 20000") + "  stagger: 1ns\n");
        assertThat(Cli.finish(Cli.process(List.of("-Xmx48m"), simulate(study)))
                        .exited(3)
                        .err())
                .contains("TWIN_JAVA_OPTS=-Xmx");
    }

    @Test
    void aBareShareOfOneOrMoreDrawsAQuestion() throws IOException {
        Cli ran = Cli.run(simulate(file(STUDY + "sweep: {workload.jitter: [0, 0.2, 10%, 10]}")))
                .exited(0);
        assertThat(ran.err())
                .containsOnlyOnce("did you mean")
                .contains("s.yaml:7: workload.jitter: 10 means 1,000%; did you mean 10%?");
        assertThat(ran.out()).contains("one order of events", "twin check");
    }

    @Test
    void aShareThatLacksItsPercentSignIsRefusedWithIt() throws IOException {
        assertThat(Cli.run(simulate(file(STUDY + "cluster.slow: {rank: 0, to: 50}")))
                        .exited(2)
                        .err())
                .contains("did you mean 50%?");
    }

    @Test
    void aSweepIsCountedBeforeAnyPointIsSimulated() throws IOException {
        Path study = file("""
                cluster: {profile: mi355x-pollara, slow: {rank: 0}}
                workload: {kind: collective, op: all-to-all, bytes: 1MiB}
                sweep: {cluster.nodes: [8, 16, 1024]}
                """);
        assertThat(Cli.run(simulate(study)).exited(2).messages())
                .contains("s.yaml", "cluster.nodes=1024", "limit")
                .hasLineCount(1);
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aValueThatOnlyOnePointRefusesNamesThatPoint() throws IOException {
        assertThat(Cli.run(simulate(file(STUDY + "sweep: {cluster.nodes: [1, 2]}")))
                        .exited(2)
                        .err())
                .contains("needs a second node", "at the point 'default, cluster.nodes=1'");
    }

    @Test
    void buffersThatDwarfTheGpuAreReportedFirstAndNotTimed() throws IOException {
        Path study = file(STUDY.replace("gin-put", "collective") + "sweep: {workload.bytes: [1KiB, 1PiB]}");
        assertThat(Cli.run(simulate(study)).exited(1).messages())
                .startsWith("warning: at the point 'default, workload.bytes=1PiB', rank 0 runs out of memory");
        assertThat(Cli.table(folder.resolve("out/results.csv")).get(1))
                .containsEntry("status", "out-of-memory")
                .containsEntry("time_us", "");
    }
}
