package io.fabrictwin.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
    @TempDir
    Path out;

    private List<Path> counterexamples() throws IOException {
        try (Stream<Path> files = Files.list(out)) {
            return files.filter(file -> file.getFileName().toString().startsWith("counterexample-"))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void writesAVerdictForEachPointAndACounterexampleForEachFinding() throws IOException {
        Cli cli = Cli.run("check", Cli.example("efa-doorbell.yaml"), "--arm", "drop", "--arm", "post", "--out", out)
                .exited(1);

        assertThat(Cli.table(out.resolve("results.csv")))
                .allMatch(row ->
                        row.get("engine").equals("check") && row.get("time_us").isEmpty())
                .extracting(row -> row.get("status"))
                .containsExactly("hang", "hang", "hang", "ok", "ok", "hang");
        assertThat(cli.out()).contains("which is dropped", "never sees 8 WQEs");
        assertThat(cli.err()).contains("Bounds:", "Assumed:");
        assertThat(counterexamples()).hasSize(4);
        assertThat(counterexamples().get(3))
                .content()
                .contains("hang in post", "returns with 8 WQEs not rung", "Assumed:");
        assertThat(out.resolve("report.html")).content().contains("never rang for 8 WQEs");
    }

    @Test
    void aMendedProgramLeavesNoCounterexampleBehind() throws IOException {
        Path program = Cli.example("programs/empty-put-dropped.hang.yaml");
        Cli.run("check", program, "--out", out).exited(1);
        Cli.run("check", program, "--set", "policy.empty_put=post", "--out", out)
                .exited(0);
        assertThat(counterexamples()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            two-stage-relaxed-middle.race | add a fence before the notify on line 13
            signal-overtakes-data.race    | flush after the put on line 11
            empty-put-dropped.hang        | remove 'aggregate' from the put
            ll-ring-without-credits.race  | set workload.params.credits=1
            input-reused.race             | use two copies of
            flag-zeroed-late.hang         |
            """)
    void namesASmallChangeOnlyIfItIsProved(String program, @Nullable String advice) {
        String printed = Cli.run("check", Cli.example("programs/" + program + ".yaml"), "--no-report", "--out", out)
                .exited(1)
                .out();
        if (advice == null) {
            assertThat(printed).doesNotContain("One change");
        } else {
            assertThat(printed).contains("One change is proved to make it safe: " + advice);
        }
    }

    @Test
    void unknownIsAFinding() {
        Cli cli = Cli.run("check", Cli.example("programs/input-held.ok.yaml"), "--max-ops", 10, "--out", out)
                .exited(1);
        assertThat(cli.out()).contains("unknown");
        assertThat(cli.err()).contains("raise --max-ops");
    }

    @Test
    void refusesABoundOfNothing() {
        assertThat(Cli.run("check", Cli.example("ring.yaml"), "--max-states", 0, "--out", out)
                        .exited(2)
                        .err())
                .contains("--max-states 0");
    }
}
