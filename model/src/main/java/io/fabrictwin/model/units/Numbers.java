package io.fabrictwin.model.units;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers as plain text, the same in every locale. */
public final class Numbers {
    private Numbers() {}

    /** At most {@code digits} significant digits, with no exponent and no trailing zeros. */
    public static String plain(double value, int digits) {
        if (!Double.isFinite(value)) {
            return value > 0 ? "inf" : value < 0 ? "-inf" : "nan";
        }
        if (value == Math.rint(value) && Math.abs(value) < Math.pow(10, Math.min(digits, 15))) {
            return Long.toString((long) value);
        }
        return new BigDecimal(value)
                .round(new MathContext(digits))
                .stripTrailingZeros()
                .toPlainString();
    }

    public static String fixed(double value, int decimals) {
        return String.format(Locale.ROOT, "%." + decimals + "f", value);
    }

    /** With thousands separators, for messages. */
    public static String grouped(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }
}
