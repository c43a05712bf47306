package io.fabrictwin.model.units;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Floating-point operations a second, written as in {@code 990TFLOP/s}. */
public final class Flops {
    private static final String EXAMPLES = "990TFLOP/s or 2.5PFLOP/s";
    private static final Pattern UNIT = Pattern.compile("(?i)([kmgtp]?)flops?(/s(ec)?)?");

    private Flops() {}

    public static double parse(String text) {
        Quantity quantity = Quantity.parse(text, "rate of operations", EXAMPLES);
        Matcher unit = UNIT.matcher(quantity.unit());
        double flops = unit.matches()
                ? quantity.number()
                        .multiply(Quantity.prefix(unit.group(1), false))
                        .doubleValue()
                : 0;
        if (flops < 1e6 || flops > 1e24) {
            throw new IllegalArgumentException("'" + text + "' is not a GPU's rate of operations; write " + EXAMPLES);
        }
        return flops;
    }

    /** Text that {@link #parse} reads back. */
    public static String exact(double flops) {
        return Numbers.plain(flops / 1e12, 12) + "TFLOP/s";
    }
}
