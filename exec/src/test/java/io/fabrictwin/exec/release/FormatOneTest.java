package io.fabrictwin.exec.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.model.result.TelemetryCsv;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What users stored with format 1 must open whole in every later release. */
class FormatOneTest {
    private static final Path STORED = Cli.ROOT.resolve("exec/src/test/resources/format-1");
    private static final Path RESULTS = STORED.resolve("results");

    @Test
    void theStudyAndItsCalibratedProfileStillGiveTheirPoints(@TempDir Path out) {
        assertThat(Cli.run("simulate", STORED.resolve("study.yaml"), "--out", out)
                        .exited(0)
                        .err())
                .doesNotContain("warning");
        List<Map<String, String>> then = Cli.table(RESULTS.resolve("results.csv"));
        assertThat(Cli.table(out.resolve("results.csv"))).zipSatisfy(then, (now, stored) -> {
            assertThat(now.keySet()).containsAll(stored.keySet());
            for (String column : List.of("arm", "bytes", "status", "backend", "bottleneck", "wire_bytes")) {
                assertThat(now).containsEntry(column, stored.get(column));
            }
            // The profile extends a built-in one, which a refit may move a little.
            for (String column : List.of("time_us", "time_us_low", "time_us_high")) {
                assertThat(Double.valueOf(now.get(column)))
                        .isCloseTo(Double.valueOf(stored.get(column)), withinPercentage(3));
            }
        });
    }

    @Test
    void theResultsAreReadWithNothingLost() throws IOException {
        Run run = RunJson.read(RESULTS);
        StringWriter record = new StringWriter();
        RunJson.write(run, record);
        ObjectMapper json = new ObjectMapper();
        assertThat(json.readTree(record.toString()))
                .isEqualTo(json.readTree(RESULTS.resolve(RunJson.FILE).toFile()));

        StringBuilder results = new StringBuilder();
        ResultsCsv.write(run, results);
        assertThat(RESULTS.resolve("results.csv")).hasContent(results.toString());
        StringBuilder telemetry = new StringBuilder();
        TelemetryCsv.write(run, telemetry);
        assertThat(RESULTS.resolve(TelemetryCsv.FILE)).hasContent(telemetry.toString());
    }

    @Test
    void theResultsStillMakeAReportAndServeAsMeasurements(@TempDir Path out) {
        assertThat(Cli.run("report", RESULTS, "--out", out.resolve("report"))
                        .exited(0)
                        .out())
                .contains("+56%", "pipeline to port");
        Cli.run(
                        "validate",
                        STORED.resolve("study.yaml"),
                        "--measured",
                        RESULTS,
                        "--tolerance",
                        "3%",
                        "--out",
                        out.resolve("valid"))
                .exited(0);
    }

    @Test
    void countersThatASpreadsheetSavedAgainAreNotSilentlyLost(@TempDir Path copy) throws IOException {
        Files.copy(RESULTS.resolve(RunJson.FILE), copy.resolve(RunJson.FILE));
        Files.writeString(
                copy.resolve(TelemetryCsv.FILE),
                Files.readString(RESULTS.resolve(TelemetryCsv.FILE)).replace(',', ';'));
        assertThatThrownBy(() -> RunJson.read(copy)).hasMessageContaining("its header is not as the twin wrote it");
    }
}
