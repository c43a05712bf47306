package io.fabrictwin.validation.measured;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.Logs;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.pairing.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A damaged file gives sound rows or a refusal, and never a fault. */
class ReaderFuzzTest {
    private static final List<String> SCRAPS = List.of(
            "",
            "0",
            "-1",
            "0.0",
            "1e99",
            "1e-99",
            "99999999999999999999",
            "999999999999999",
            "N/A",
            "inf",
            "nan",
            "#",
            "\"",
            "{",
            "}",
            ",",
            ";",
            "\n",
            "\t",
            "=10",
            "9g",
            "float",
            "int0",
            "null",
            "time_us",
            "ranks",
            "status",
            "engine",
            "spread_percent",
            "workload.kind",
            "\0");

    private static String damage(String text, SplittableRandom random) {
        List<String> words = new ArrayList<>(List.of(text.split("(?<=[\\s,:])(?=\\S)|(?<=\\S)(?=[\\s,])", -1)));
        for (int edits = 1 + random.nextInt(4); edits > 0 && words.size() > 1; edits--) {
            int at = random.nextInt(words.size());
            switch (random.nextInt(16)) {
                case 0 -> words.subList(Math.max(1, at), words.size()).clear();
                case 1 -> words.subList(0, at).clear();
                case 2 -> words.add(at, words.get(random.nextInt(words.size())));
                default -> words.set(at, SCRAPS.get(random.nextInt(SCRAPS.size())));
            }
        }
        return String.join("", words);
    }

    @Test
    void damagedFilesAreReadOrRefused() {
        List<String> samples =
                Stream.concat(Logs.BENCHMARKS.stream(), Stream.of(Logs.TABLE)).toList();
        Study study = Lab.study("cluster: {profile: ideal, nodes: 2}");
        int paired = 0;
        for (int seed = 0; seed < Integer.getInteger("fuzz.cases", 3000); seed++) {
            String text = damage(samples.get(seed % samples.size()), new SplittableRandom(seed));
            Throwable thrown = catchThrowable(() -> {
                Measurements read = Logs.read(text);
                read.rows().forEach(ReaderFuzzTest::assertSound);
                Pairing.of(study, read, Selection.ALL);
            });
            if (thrown == null) {
                paired++;
            } else {
                assertThat(thrown).as("seed %d:%n%s", seed, text).isInstanceOf(BadInputException.class);
            }
        }
        assertThat(paired).isGreaterThan(500);
    }

    private static void assertSound(Measurement measurement) {
        measurement.row().find(Columns.TIME_US).ifPresent(time -> assertThat(time)
                .isPositive()
                .isFinite());
        measurement.row().find(Columns.BYTES).ifPresent(bytes -> assertThat(bytes)
                .isNotNegative());
        measurement.row().find(Columns.GB_PER_S).ifPresent(rate -> assertThat(rate)
                .isFinite());
    }

    @Test
    void aLogCutAtAnyByteLosesNoMoreThanRounding() {
        for (String log : Logs.BENCHMARKS) {
            List<Row> whole = Logs.rows(log);
            for (int end = 1; end < log.length(); end++) {
                String cut = log.substring(0, end);
                if (catchThrowable(() -> Logs.read(cut)) instanceof BadInputException) {
                    continue;
                }
                Measurements read = Logs.read(cut);
                for (int i = 0; i < read.rows().size(); i++) {
                    assertThat(read.rows().get(i).row().get(Columns.TIME_US))
                            .as(cut)
                            .isCloseTo(whole.get(i).get(Columns.TIME_US), withinPercentage(2));
                }
            }
        }
    }
}
