package io.fabrictwin.hardware.method;

import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Time;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Sums up the repeats of one point: the median of all their rounds, and the spread of their own medians. */
public final class Repeats {
    /** As the {@code engine} column shows any run on devices. */
    public static final String ENGINE = "native";

    public static final Column<String> TRANSPORT = Column.text("transport");
    public static final Column<Long> HOSTS = Column.count("hosts");

    /** `validate` repeats it as a warning. */
    public static final Column<String> CAVEAT = Column.text("caveat");

    public static final Column<Long> CHECKED_BYTES = Column.count("checked_bytes");
    public static final Column<Long> WRONG_BYTES = Column.count("wrong_bytes");
    public static final Column<Long> CHECKED_ELEMENTS = Column.count("checked_elements");
    public static final Column<Long> WRONG_ELEMENTS = Column.count("wrong_elements");

    /** Normalised elements that are within their tolerance, but not equal. */
    public static final Column<Long> ROUNDED_ELEMENTS = Column.count("rounded_elements");

    /** Where kernels ran, how many GPUs they had. */
    public static final Column<Long> GPUS = Column.count("gpus");

    public static final Column<Long> RANKS_PER_GPU = Column.count("ranks_per_gpu");
    public static final Column<String> DEVICE = Column.text("device");
    public static final Column<Long> RETRANSMITS = Column.count("retransmits");

    private static final Column<Long> REPEATS = Column.count("repeats");
    /** The slowest repeat's time less the fastest's, as a share of time_us. */
    private static final Column<Double> SPREAD = Column.number("spread_percent");

    private Repeats() {}

    /** Cells that are neither times nor totals, and the findings, come from the first of the worst repeats. */
    public static PointResult combine(List<Job> jobs, List<PointResult> results) {
        List<Outcome> repeats = results.stream().map(PointResult::outcome).toList();
        Outcome worst = Collections.max(repeats, Comparator.comparing(Outcome::status));
        List<Row> samples = numbered(repeats, Outcome::samples).stream()
                .map(sample -> sample.with(
                        Columns.TIME_US,
                        sample.get(Samples.ROUND_US) / jobs.get(jobOf(sample)).operations()))
                .toList();
        List<Row> rows = IntStream.range(0, jobs.size())
                .mapToObj(job -> row(
                        jobs.get(job),
                        worst.rows().get(job),
                        repeats.stream().map(repeat -> repeat.rows().get(job)).toList(),
                        samples.stream().filter(sample -> jobOf(sample) == job).toList()))
                .toList();
        List<String> notes = repeats.stream()
                .flatMap(repeat -> repeat.notes().stream())
                .distinct()
                .toList();
        Telemetry telemetry = new Telemetry(
                numbered(repeats, repeat -> repeat.telemetry().counters()), List.of(), List.of(), List.of());
        return new PointResult(
                results.get(0).coordinates(),
                results.get(0).label(),
                new Outcome(rows, worst.findings(), notes, telemetry, samples));
    }

    private static int jobOf(Row sample) {
        return sample.get(Samples.JOB_INDEX).intValue();
    }

    private static List<Row> numbered(List<Outcome> repeats, Function<Outcome, List<Row>> table) {
        return IntStream.range(0, repeats.size())
                .boxed()
                .flatMap(repeat ->
                        table.apply(repeats.get(repeat)).stream().map(row -> row.with(Samples.REPEAT, (long) repeat)))
                .toList();
    }

    private static Row row(Job job, Row worst, List<Row> repeats, List<Row> samples) {
        Row row = worst.with(REPEATS, (long) repeats.size());
        for (Column<Long> total :
                List.of(CHECKED_BYTES, WRONG_BYTES, CHECKED_ELEMENTS, WRONG_ELEMENTS, ROUNDED_ELEMENTS, RETRANSMITS)) {
            if (worst.find(total).isPresent()) {
                row = row.with(
                        total,
                        repeats.stream()
                                .mapToLong(repeat -> repeat.find(total).orElse(0L))
                                .sum());
            }
        }
        if (worst.find(Columns.TIME_US).isEmpty()) {
            return row;
        }
        Row timed =
                job.row(ENGINE, worst.get(Columns.STATUS), Samples.median(values(samples, Samples.ROUND_US)) * Time.US);
        for (Column<Double> figure : List.of(Columns.TIME_US, Columns.GB_PER_S, Columns.BUS_GB_PER_S)) {
            if (timed.find(figure).isPresent()) {
                row = row.with(figure, timed.get(figure));
            }
        }
        for (Column<Double> milestone : job.milestones()) {
            if (worst.find(milestone).isPresent()) {
                row = row.with(milestone, Samples.median(values(repeats, milestone)));
            }
        }
        DoubleSummaryStatistics times = values(repeats, Columns.TIME_US).summaryStatistics();
        double median = row.get(Columns.TIME_US);
        return times.getCount() > 1 && median > 0
                ? row.with(SPREAD, (times.getMax() - times.getMin()) / median * 100)
                : row;
    }

    private static DoubleStream values(List<Row> rows, Column<Double> column) {
        return rows.stream().flatMap(row -> row.find(column).stream()).mapToDouble(Double::doubleValue);
    }
}
