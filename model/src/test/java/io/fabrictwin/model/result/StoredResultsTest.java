package io.fabrictwin.model.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Studies;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredResultsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {"=1+1|'=1+1", "@x|'@x", "-x|'-x", "'=x|''=x", "-1.5|-1.5", "plain|plain"})
    void formulasStayText(String text, String cell) throws IOException {
        StringBuilder csv = new StringBuilder();
        ResultsCsv.write(Stream.of(Row.EMPTY.with(Columns.ARM, text)), csv);
        assertThat(csv).hasToString("arm\n" + cell + "\n");
        assertThat(ResultsCsv.unguard(cell)).isEqualTo(text);
    }

    @Test
    void aRunReadsBackWhole(@TempDir Path folder) throws IOException {
        Finding finding = new Finding(Status.HANG, "stuck", List.of(new Finding.Step("rank 0", "waits", "", true)));
        Outcome outcome = new Outcome(
                List.of(Row.EMPTY.with(Columns.STATUS, Status.OUT_OF_MEMORY)),
                List.of(finding),
                List.of("note"),
                Telemetry.NONE,
                List.of());
        Run run = Run.of(
                "sim",
                "./twin",
                Studies.of(Studies.GIN).summary(),
                List.of(),
                List.of(new PointResult(Row.EMPTY.with(Columns.ARM, "a"), "a", outcome)));
        try (Writer out = Files.newBufferedWriter(folder.resolve(RunJson.FILE))) {
            RunJson.write(run, out);
        }
        assertThat(RunJson.read(folder)).isEqualTo(run);
    }

    @Test
    void aLongSweepOnManyRanksStaysSmallEnoughToRead(@TempDir Path folder) throws IOException {
        Telemetry busy = new Telemetry(
                List.of(), List.of(), List.of(), Collections.nCopies(30_000, new Telemetry.Traffic(0, 1, 1)));
        Outcome outcome = new Outcome(List.of(Row.EMPTY), List.of(), List.of(), busy, List.of());
        List<PointResult> points = Collections.nCopies(400, new PointResult(Row.EMPTY, "a", outcome));
        try (Writer out = Files.newBufferedWriter(folder.resolve(RunJson.FILE))) {
            RunJson.write(Run.of("sim", "./twin", Studies.of(Studies.GIN).summary(), List.of(), points), out);
        }
        assertThat(RunJson.read(folder).points()).hasSize(400);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"format_version\": 2, \"new\": 1}|format version 2",
                "{\"points\": [|damaged",
                "{}|damaged",
                "[]|not the record"
            })
    void refusesWhatItCannotRead(String json, String message, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve(RunJson.FILE), json);
        assertThatThrownBy(() -> RunJson.read(folder))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
