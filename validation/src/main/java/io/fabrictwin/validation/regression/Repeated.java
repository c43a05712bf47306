package io.fabrictwin.validation.regression;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.validation.measured.Measurement;
import java.util.List;
import java.util.OptionalDouble;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** All of one run's rows for one point; none where the run lacks the point. */
public record Repeated(List<Measurement> rows) {
    public Status status() {
        return rows.stream().map(Measurement::status).reduce(Status.OK, Status::worse);
    }

    /** The median. */
    public OptionalDouble timeUs() {
        double[] times = times();
        return times.length == 0 ? OptionalDouble.empty() : OptionalDouble.of(new Median().evaluate(times));
    }

    /** Half the range of the repeats, or of the spread that a row states, as a share of the time. */
    double spread() {
        double[] times = times();
        double stated =
                rows.stream().mapToDouble(Measurement::spreadPercent).max().orElse(0) / 100;
        return Math.max(stated, times.length < 2 ? 0 : (times[times.length - 1] - times[0]) / timeUs().orElseThrow())
                / 2;
    }

    private double[] times() {
        return rows.stream()
                .map(Measurement::row)
                .flatMap(row -> row
                        .find(Columns.TIME_US)
                        .or(() -> row.find(Columns.GB_PER_S)
                                .flatMap(rate -> row.find(Columns.BYTES).map(bytes -> bytes / rate / 1e3)))
                        .stream())
                .mapToDouble(time -> time)
                .filter(time -> time > 0 && Double.isFinite(time))
                .sorted()
                .toArray();
    }
}
