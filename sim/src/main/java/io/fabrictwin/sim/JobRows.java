package io.fabrictwin.sim;

import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.timed.Timing;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes each job's row of results.csv from the passes through a plan. */
final class JobRows {
    private static final String SEPARATOR = ", ";

    private JobRows() {}

    /** The cell of the column {@code fidelity}. */
    static String fidelity(List<String> shortcuts) {
        return shortcuts.isEmpty() ? Columns.EXACT : String.join(SEPARATOR, shortcuts);
    }

    static Stream<String> shortcuts(Row row) {
        return Arrays.stream(row.get(Columns.FIDELITY).split(SEPARATOR, -1))
                .filter(name -> !name.equals(Columns.EXACT));
    }

    static List<Row> of(Plan plan, String engine, List<Timing> passes, List<String> shortcuts) {
        long peak = passes.stream().mapToLong(Timing::peakMemory).max().orElse(0);
        return IntStream.range(0, plan.jobs().size())
                .mapToObj(i -> row(
                                plan.jobs().get(i),
                                engine,
                                passes.stream().map(pass -> pass.jobs().get(i)).toList())
                        .with(Columns.PEAK_MEMORY_BYTES, peak)
                        .with(Columns.FIDELITY, fidelity(shortcuts)))
                .toList();
    }

    private static Row row(Job job, String engine, List<Timing.OfJob> passes) {
        Status status = passes.stream().map(Timing.OfJob::status).reduce(Status.OK, Status::worse);
        Timing.OfJob first = passes.get(0);
        Row counts = Row.EMPTY.with(Columns.DOORBELLS, first.doorbells()).with(Columns.WIRE_BYTES, first.wireBytes());
        if (passes.stream().anyMatch(pass -> pass.rounds().isEmpty())) {
            return job.row(engine, status).with(counts);
        }
        Row row = job.row(engine, status, median(passes.stream().flatMap(pass -> pass.rounds().stream())))
                .with(Columns.BOTTLENECK, first.path().largest().toString())
                .with(counts);
        for (int i = 0; i < job.milestones().size(); i++) {
            int milestone = i;
            double time = median(passes.stream().map(pass -> pass.milestones().get(milestone)));
            row = time < 0 ? row : row.with(job.milestones().get(i), Time.toMicros(time));
        }
        return row;
    }

    private static double median(Stream<Long> times) {
        long[] sorted = times.mapToLong(Long::longValue).sorted().toArray();
        return sorted[(sorted.length - 1) / 2] / 2.0 + sorted[sorted.length / 2] / 2.0;
    }
}
