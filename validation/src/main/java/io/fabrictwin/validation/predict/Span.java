package io.fabrictwin.validation.predict;

import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** The least and the most of something that was measured. */
public record Span(long least, long most) {
    /** nccl-tests rounds sizes down to a multiple of the ranks. */
    private static final double ROUNDING = 0.001;

    public static Span of(LongStream values) {
        LongSummaryStatistics all = values.summaryStatistics();
        return all.getCount() == 0 ? new Span(0, 0) : new Span(all.getMin(), all.getMax());
    }

    /** "size above 64 MiB"; empty for a value inside. */
    Optional<String> excess(String what, long value, LongFunction<String> format) {
        if (value < least * (1 - ROUNDING)) {
            return Optional.of(what + " below " + format.apply(least));
        }
        return value > most * (1 + ROUNDING) ? Optional.of(what + " above " + format.apply(most)) : Optional.empty();
    }
}
