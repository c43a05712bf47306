package io.fabrictwin.validation.compare;

import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A measured point beside its simulation. Times are microseconds, and absent where a side hung or has none.
 *
 * @param keys the cells that tell the point apart: the arm, swept keys and {@code bytes}
 * @param series what the points of one curve share, in a user's words: the arm, or a log's test and ranks
 * @param bytes 0 where no size applies
 * @param interval of the simulated time, when the profile is calibrated
 * @param extrapolated in what way the point lies outside what the profile was fitted to; empty when it does not
 * @param source the measurement's file and line
 */
public record ComparedPoint(
        Row keys,
        String series,
        long bytes,
        @Nullable Double measuredUs,
        @Nullable Double simulatedUs,
        @Nullable Interval interval,
        Status measuredStatus,
        Status simulatedStatus,
        Role role,
        String bottleneck,
        String extrapolated,
        String source) {
    /** Simulated ÷ measured − 1, in percent; empty unless both sides have a time. */
    public OptionalDouble errorPercent() {
        return measuredUs == null || simulatedUs == null
                ? OptionalDouble.empty()
                : OptionalDouble.of((simulatedUs / measuredUs - 1) * 100);
    }

    public boolean statusesAgree() {
        return measuredStatus == simulatedStatus;
    }
}
