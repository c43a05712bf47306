package io.fabrictwin.model.units;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rates in bytes per second. {@code Gb/s} and {@code Gbps} are bits, {@code GB/s} is bytes. */
public final class Rate {
    public static final double UNLIMITED = Double.POSITIVE_INFINITY;

    private static final String EXAMPLES = "400Gb/s (bits), 50GB/s (bytes) or unlimited";
    private static final Pattern UNIT = Pattern.compile("(?i)([kmgtp]?)(i?)(b|bits?|bytes?)(/s|/sec|ps)");
    private static final Pattern ONE_CASE = Pattern.compile("[mgtp]b/s(ec)?|[KMGTP]B(/S(EC)?|PS)");
    private static final double LEAST = 1e3;
    private static final double MOST = 1e18;

    private Rate() {}

    public static double parse(String text) {
        if (text.strip().equalsIgnoreCase("unlimited")) {
            return UNLIMITED;
        }
        Quantity quantity = Quantity.parse(text, "rate", EXAMPLES);
        Matcher unit = UNIT.matcher(quantity.unit());
        if (!unit.matches()) {
            String fault = quantity.unit().isEmpty()
                    ? "'" + text + "' has no unit"
                    : "'" + quantity.unit() + "' is not a unit of rate";
            throw new IllegalArgumentException(fault + "; write " + EXAMPLES);
        }
        // Text in one letter case has lost the difference between b and B.
        if (ONE_CASE.matcher(quantity.unit()).matches()) {
            throw new IllegalArgumentException("'" + text + "' could be bits or bytes; write " + EXAMPLES);
        }
        boolean bits = unit.group(3).equals("b")
                || unit.group(3).toLowerCase(Locale.ROOT).startsWith("bit");
        BigDecimal factor = Quantity.prefix(unit.group(1), !unit.group(2).isEmpty());
        double rate = quantity.number().multiply(factor).doubleValue() / (bits ? 8 : 1);
        if (rate < LEAST || rate > MOST) {
            throw new IllegalArgumentException("'" + text + "' is not between 1kB/s and 1000PB/s; write " + EXAMPLES);
        }
        return rate;
    }

    /** For reading: "48.7 GB/s". */
    public static String format(double rate) {
        return rate == UNLIMITED ? "unlimited" : Numbers.plain(rate / 1e9, 4) + " GB/s";
    }

    /** Text that {@link #parse} reads back. */
    public static String exact(double rate) {
        return rate == UNLIMITED ? "unlimited" : Numbers.plain(rate / 1e9, 12) + "GB/s";
    }
}
