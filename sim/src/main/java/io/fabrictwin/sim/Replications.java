package io.fabrictwin.sim;

import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.djutils.stats.summarizers.Tally;
import org.djutils.stats.summarizers.quantileaccumulator.FullStorageAccumulator;

/** Runs a plan on consecutive seeds, and gives each job the median and the spread that DSOL's statistics find. */
final class Replications {
    private Replications() {}

    /** All but the times is from the seed nearest the median, or from the first that fails. */
    static Outcome of(Plan plan, LongFunction<Plan> withSeed, Engine engine) {
        int count = plan.noise().replications();
        if (count == 1) {
            return engine.evaluate(plan);
        }
        long first = plan.noise().seed();
        List<Outcome> outcomes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Plan seeded = i == 0 ? plan : withSeed.apply(first + i);
            Outcome outcome = WorkMeter.part(i, count, () -> engine.evaluate(seeded));
            if (outcome.status() != Status.OK) {
                return outcome.withNotes(List.of("Replication " + (i + 1) + " of " + count + " failed, and no more were"
                        + " run; `seed: " + (first + i) + "` repeats it."));
            }
            outcomes.add(outcome);
        }
        List<Row> rows = new ArrayList<>();
        for (int job = 0; job < plan.jobs().size(); job++) {
            rows.add(row(plan.jobs().get(job), job, outcomes, engine.name()));
        }
        int median = nearest(outcomes, 0, rows.get(0).get(Columns.TIME_US));
        int best = nearest(outcomes, 0, rows.get(0).get(Columns.TIME_US_MIN));
        int worst = nearest(outcomes, 0, rows.get(0).get(Columns.TIME_US_MAX));
        String note = best == worst
                ? "All " + count
                        + " replications took the same time: the seed matters only with jitter, hashed routing or a"
                        + " random workload."
                : "Of seeds " + first + " to " + (first + count - 1) + ", the best was " + (first + best)
                        + " and the worst " + (first + worst) + ". The telemetry is of seed " + (first + median)
                        + ", the nearest to the median.";
        return outcomes.get(median).withRows(rows).withNotes(List.of(note));
    }

    private static Row row(Job job, int index, List<Outcome> outcomes, String engine) {
        Tally times = new Tally(Columns.TIME_US.name(), new FullStorageAccumulator());
        outcomes.forEach(outcome -> times.register(time(outcome, index)));
        double median = times.getQuantile(0.5);
        Row typical = outcomes.get(nearest(outcomes, index, median)).rows().get(index);
        List<String> shortcuts = outcomes.stream()
                .flatMap(outcome -> JobRows.shortcuts(outcome.rows().get(index)))
                .distinct()
                .toList();
        return job.row(engine, Status.OK, median * Time.US * job.operations())
                .with(Row.ofCells(withoutTimes(typical)))
                .with(Columns.TIME_US_MIN, times.getMin())
                .with(Columns.TIME_US_MAX, times.getMax())
                .with(Columns.FIDELITY, JobRows.fidelity(shortcuts));
    }

    private static Map<String, String> withoutTimes(Row row) {
        Map<String, String> cells = new LinkedHashMap<>(row.cells());
        Stream.of(Columns.TIME_US, Columns.GB_PER_S, Columns.BUS_GB_PER_S)
                .map(Column::name)
                .forEach(cells::remove);
        return cells;
    }

    private static int nearest(List<Outcome> outcomes, int job, double time) {
        return IntStream.range(0, outcomes.size())
                .boxed()
                .min(Comparator.comparingDouble(i -> Math.abs(time(outcomes.get(i), job) - time)))
                .orElseThrow();
    }

    private static double time(Outcome outcome, int job) {
        return outcome.rows().get(job).get(Columns.TIME_US);
    }
}
