package io.fabrictwin.hardware.method;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Time;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MethodTest {
    @Test
    void eachRepeatStartsWithTheNextArm() {
        Study study = Study.parse("""
                workload: {kind: gin-put}
                arms: {a: {seed: 1}, b: {seed: 2}, c: {seed: 3}}
                sweep: {workload.bytes: [1, 2]}
                """, Path.of("test.yaml"));
        assertThat(Rotation.of(study.points(), 3).stream()
                        .map(turn ->
                                turn.point().arm() + turn.point().coordinates().get(Columns.BYTES))
                        .collect(Collectors.joining(" ")))
                .isEqualTo("a1 b1 c1 b1 c1 a1 c1 a1 b1 a2 b2 c2 b2 c2 a2 c2 a2 b2");
    }

    @Test
    void theTimeIsTheMedianOfAllRoundsAndTheWorstStatusStands() {
        Job job = Job.of(2, 1000).withOperations(2);
        Outcome all = Repeats.combine(
                        List.of(job), List.of(repeat(job, Status.OK, 2, 4, 100), repeat(job, Status.RACE, 6, 10, 12)))
                .outcome();
        assertThat(all.rows().get(0).cells())
                .containsAllEntriesOf(Map.of(
                        "status",
                        "race",
                        "time_us",
                        "4",
                        "gb_per_s",
                        "0.25",
                        "spread_percent",
                        "75",
                        "repeats",
                        "2",
                        "checked_bytes",
                        "10"));
        assertThat(all.samples())
                .extracting(sample -> sample.get(Samples.REPEAT))
                .containsExactly(0L, 0L, 0L, 1L, 1L, 1L);
    }

    private static PointResult repeat(Job job, Status status, double... micros) {
        Row row = job.row(Repeats.ENGINE, status, micros[1] * Time.US).with(Repeats.CHECKED_BYTES, 5L);
        List<Row> samples = IntStream.range(0, micros.length)
                .mapToObj(round -> Samples.row(0, round, micros[round]))
                .toList();
        return new PointResult(Row.EMPTY, "", new Outcome(List.of(row), List.of(), List.of(), Telemetry.NONE, samples));
    }
}
