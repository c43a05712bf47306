package io.fabrictwin.validation.regression;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.units.Size;

/**
 * One point in two runs.
 *
 * @param keys the cells that name the point
 * @param series what the points of one curve share, in a user's words; empty if there is one curve
 * @param allowedPercent the tolerance, or more where noise could explain more
 */
public record PointChange(Row keys, String series, Repeated before, Repeated after, double allowedPercent) {
    public enum Verdict {
        SAME,
        FASTER,
        SLOWER,
        /** Its status became worse. */
        FAILS,
        /** Only the earlier run has a time for it. */
        MISSING,
        /** Only the later run has a time for it. */
        NEW;

        public boolean isRegression() {
            return this == SLOWER || this == FAILS;
        }

        @Override
        public String toString() {
            return Types.word(this);
        }
    }

    /** 0 where no size applies. */
    public long bytes() {
        return keys.find(Columns.BYTES).orElse(0L);
    }

    public String label() {
        String size = bytes() > 0 ? Size.format(bytes()) : "";
        String label = series.isEmpty() || size.isEmpty() ? series + size : series + ", " + size;
        return label.isEmpty() ? "the only point" : label;
    }

    public boolean isTimedTwice() {
        return before.timeUs().isPresent() && after.timeUs().isPresent();
    }

    /** Above 0 where the later run is slower. */
    public double logRatio() {
        return Math.log(after.timeUs().orElseThrow() / before.timeUs().orElseThrow());
    }

    public double changePercent() {
        return 100 * Math.expm1(logRatio());
    }

    public Verdict verdict() {
        if (after.status().compareTo(before.status()) > 0 && !before.rows().isEmpty()) {
            return Verdict.FAILS;
        }
        if (!isTimedTwice()) {
            if (after.rows().isEmpty() || before.timeUs().isPresent()) {
                return Verdict.MISSING;
            }
            return before.rows().isEmpty() || after.timeUs().isPresent() ? Verdict.NEW : Verdict.SAME;
        }
        // A change of exactly the tolerance must not pass it by a rounding error.
        if (Math.abs(changePercent()) <= allowedPercent + 1e-9) {
            return Verdict.SAME;
        }
        return changePercent() > 0 ? Verdict.SLOWER : Verdict.FASTER;
    }

    PointChange allowing(double percent) {
        return new PointChange(keys, series, before, after, percent);
    }
}
