package io.fabrictwin.exec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.exec.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputOptionsTest {
    @TempDir
    Path out;

    private Cli run(String command, String option) {
        Stream<Object> words = Stream.of(command.split(" ")).map(word -> word.contains(".") ? Cli.example(word) : word);
        if (command.startsWith("calibrate")) {
            words = Stream.concat(
                    words, Stream.of("--save", out.resolve("profile.yaml"), "--fit", "cluster.gin.round_cost"));
        }
        return Cli.run(Stream.concat(words, Stream.of("--out", out, "--no-report", option))
                .toArray());
    }

    @ParameterizedTest
    @CsvSource({
        "simulate efa-doorbell.yaml, results.csv",
        "check efa-doorbell.yaml, results.csv",
        "explore efa-doorbell.yaml, results.csv",
        "import measured/gin-udma.csv, results.csv",
        "validate gin-udma.yaml --measured measured/gin-udma.csv, validation.csv",
        "calibrate gin-udma.yaml --measured measured/gin-udma.csv, validation.csv"
    })
    void standardOutputHoldsOnlyTheRowsOfTheCsvFileAndNothingIsDrawn(String command, String file) throws IOException {
        Cli ran = run(command, "--json");
        assertThat(ran.exit()).as(ran.err()).isLessThan(2);
        JsonNode json = new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(ran.out());
        List<Map<String, String>> table = Cli.table(out.resolve(file));
        assertThat(json).hasSameSizeAs(table);
        for (int i = 0; i < table.size(); i++) {
            JsonNode row = json.get(i);
            assertThat(row.get("bytes").isIntegralNumber()).isTrue();
            table.get(i).forEach((column, cell) -> {
                JsonNode value = row.get(column);
                if (value.isNumber()) {
                    assertThat(value.asDouble()).isEqualTo(Double.parseDouble(cell));
                } else {
                    assertThat(value.asText("")).isEqualTo(cell);
                }
            });
        }
        assertThat(out.resolve("report.html")).doesNotExist();
        assertThat(out.resolve("charts")).doesNotExist();
    }
}
