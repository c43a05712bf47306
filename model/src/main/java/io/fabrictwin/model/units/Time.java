package io.fabrictwin.model.units;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** Times in picoseconds. */
public final class Time {
    public static final long NS = 1_000;
    public static final long US = 1_000_000;
    public static final long MS = 1_000_000_000;
    public static final long SECOND = 1_000_000_000_000L;
    /** The longest time that a user may write: a day. */
    public static final long MAX = 86_400 * SECOND;

    private static final String EXAMPLES = "500ns, 2us, 1.5ms or 30s";

    private Time() {}

    public static long parse(String text) {
        Quantity quantity = Quantity.parse(text, "time", EXAMPLES);
        if (quantity.unit().isEmpty() && quantity.number().signum() != 0) {
            throw new IllegalArgumentException("'" + text + "' has no unit; write " + EXAMPLES);
        }
        long unit =
                switch (quantity.unit().toLowerCase(Locale.ROOT)) {
                    case "", "ps" -> 1;
                    case "ns" -> NS;
                    case "us", "µs", "μs" -> US;
                    case "ms" -> MS;
                    case "s" -> SECOND;
                    case "min" -> 60 * SECOND;
                    default ->
                        throw new IllegalArgumentException(
                                "'" + quantity.unit() + "' is not a unit of time; write " + EXAMPLES);
                };
        BigDecimal picoseconds = quantity.number().multiply(BigDecimal.valueOf(unit));
        if (picoseconds.compareTo(BigDecimal.valueOf(MAX)) > 0) {
            throw new IllegalArgumentException("'" + text + "' is past the limit of one day; lower it");
        }
        return picoseconds.setScale(0, RoundingMode.HALF_UP).longValueExact();
    }

    public static double toMicros(double picoseconds) {
        return picoseconds / US;
    }

    /** For reading: "62.1 µs". */
    public static String format(double picoseconds) {
        if (picoseconds >= SECOND) {
            return Numbers.plain(picoseconds / SECOND, 4) + " s";
        }
        if (picoseconds >= MS) {
            return Numbers.plain(picoseconds / MS, 4) + " ms";
        }
        return picoseconds >= US
                ? Numbers.plain(picoseconds / US, 4) + " µs"
                : Numbers.plain(picoseconds / NS, 4) + " ns";
    }

    /** Text that {@link #parse} reads back to the picosecond. */
    public static String exact(long picoseconds) {
        return BigDecimal.valueOf(picoseconds, 6).stripTrailingZeros().toPlainString() + "us";
    }
}
