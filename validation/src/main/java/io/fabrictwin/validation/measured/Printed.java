package io.fabrictwin.validation.measured;

import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A number as a benchmark printed it.
 *
 * @param step the value of its last digit
 */
record Printed(double value, double step) {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}(\\.\\d{0,18})?([eE][+-]?\\d{1,2})?");
    private static final Pattern COUNT = Pattern.compile("\\d{1,15}");
    private static final Pattern SPACE = Pattern.compile("\\s+");

    static List<String> fields(String line) {
        return List.of(SPACE.split(line.strip(), -1));
    }

    static boolean isNumber(String field) {
        return NUMBER.matcher(field).matches();
    }

    static boolean isCount(String field) {
        return COUNT.matcher(field).matches();
    }

    static Printed of(String field) {
        BigDecimal number = new BigDecimal(field);
        return new Printed(number.doubleValue(), number.ulp().doubleValue());
    }

    /** The same figure in another unit. */
    Printed times(double factor) {
        return new Printed(value * factor, step * factor);
    }

    /** Whether rounding took less from this number than from another that says the same. */
    boolean isFinerThan(Printed other) {
        return value * other.step > other.value * step;
    }

    /** Whether a value could have been printed as this, given a share of doubt in the value itself. */
    boolean admits(double exact, double doubt) {
        return Math.abs(exact - value) <= step / 2 + exact * doubt;
    }
}
