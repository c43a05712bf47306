package io.fabrictwin.validation.measured;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.validation.Logs;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MeasuredTableTest {
    @Test
    void aBandwidthBecomesATime() {
        assertThat(Logs.rows(Logs.TABLE).get(1).get(Columns.TIME_US)).isEqualTo(100.0);
    }

    @Test
    void aTableReadsTheSameHoweverItWasSaved() {
        Stream.of(
                        "```csv\narm,bytes,gb_per_s\n,(B),(GB/s)\nold,4000000,20.5\nnew,4000000,40\nTotal,8000000,60.5\n```\n",
                        "arm;bytes;gb_per_s\r\nold;4.000.000;20,5\r\nnew;4.000.000;40\r\n",
                        "Our runs, week 3\n\nArm\tSize (bytes)\tGB/s\n\nold\t4MB\t20.5\nnew\t4,000,000\t40\n\t\t\n",
                        "\"arm\",\"bytes\",\"gb_per_s\",\n\"old\",\"4,000,000\",\"20.5\",\nnew, 4000000 , 320Gb/s,\n",
                        "| arm | bytes | gb_per_s |\n|---|---|---|\n| old | 4000000 | 20.5 |\n| new | 4000000 | 40 |\n")
                .forEach(text -> assertThat(Logs.rows(text)).as(text).isEqualTo(Logs.rows(Logs.TABLE)));
    }

    @Test
    void theOtherFiguresOfOurResultsLoseTheirNotationToo() {
        assertThat(Logs.rows("bytes;time_us;time_us_low;wire_bytes;doorbells;note\n8;2,5;1,5;8.388.608;12,0;1,5\n")
                        .get(0)
                        .cells())
                .containsEntry("time_us_low", "1.5")
                .containsEntry("wire_bytes", "8388608")
                .containsEntry("doorbells", "12")
                .containsEntry("note", "1,5");
    }

    @Test
    void aTimeKeepsTheUnitOfItsHeaderOrItsCell() {
        assertThat(Logs.rows("bytes,Time (ms)\n8,1.5\n16,250us\n"))
                .extracting(row -> row.get(Columns.TIME_US))
                .containsExactly(1500.0, 250.0);
    }

    @Test
    void whatIsAmbiguousOrWrongNamesItsLineAndItsMend() {
        Map.of(
                        "bytes;time_us\n8;1,234\n", "log.txt:2: time_us: '1,234' could have a decimal comma",
                        "bytes,time_us\n8,1,5\n", "log.txt:2: this row has 3 cells",
                        "bytes,time_us\n8,0\n", "must be above 0",
                        "bytes,time_us\n6.71E+07,3\n", "has lost digits",
                        "workload.contxts,time_us\n1,3\n", "workload.contexts",
                        "bytes,time_us\n\"8,3\n", "never closes",
                        "hello\n", "no measurements found")
                .forEach((text, message) -> assertThatThrownBy(() -> Logs.read(text))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void rowsOfTheSimulatorGetAWarningEvenAfterAnImport() throws IOException {
        Measurements read = Logs.read("arm,engine,bytes,time_us\ndefault,sim,8,2\n");
        StringBuilder imported = new StringBuilder();
        ResultsCsv.write(read.asRun("x", ""), imported);
        assertThat(Logs.read(imported.toString()).warnings())
                .singleElement()
                .asString()
                .contains("came from the simulator");
    }

    @Test
    void anImportedLogIsStillTheSameMeasurement() throws IOException {
        for (String log : Logs.BENCHMARKS) {
            StringBuilder imported = new StringBuilder();
            ResultsCsv.write(Logs.read(log).asRun("x", ""), imported);
            assertThat(Logs.rows(imported.toString())).isEqualTo(Logs.rows(log));
        }
    }

    @Test
    void aHeaderInBitsIsReadAsBitsOrRefused() {
        for (String bits : List.of("Gb/s", "Gbps", "gbps", "Bandwidth (Gbit/s)", "gbit_per_s", "BW [Gb/sec]")) {
            assertThat(Logs.rows("bytes," + bits + "\n1000000,400\n").get(0).get(Columns.TIME_US))
                    .as(bits)
                    .isEqualTo(20.0);
        }
        for (String bytes : List.of("GB/s", "GBps", "gb_per_s", "GB_PER_S", "gbytes/s")) {
            assertThat(Logs.rows("bytes," + bytes + "\n1000000,400\n").get(0).get(Columns.TIME_US))
                    .as(bytes)
                    .isEqualTo(2.5);
        }
        for (String either : List.of("Gb_per_s", "Gb Per S", "gb/s")) {
            assertThatThrownBy(() -> Logs.read("bytes," + either + "\n1000000,400\n"))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("log.txt:1", either, "gigabits or gigabytes");
        }
    }

    @Test
    void aTimeAndABandwidthMustAgreeAsFarAsTheyAreTyped() {
        assertThat(Logs.read("bytes,time_us,gb_per_s\n1000000,5,6\n").warnings())
                .singleElement()
                .asString()
                .contains("log.txt:2", "disagree", "200 GB/s, not 6");
        assertThat(Logs.read("bytes,time_us,gb_per_s\n1000000,5,200\n1000,0.3ms,0.003\n1000000,3,2500Gb/s\n")
                        .warnings())
                .isEmpty();
    }
}
