package io.fabrictwin.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
