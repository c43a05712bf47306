package io.fabrictwin.model.units;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number and the unit written after it. Malformed text raises {@link IllegalArgumentException}. */
record Quantity(BigDecimal number, String unit) {
    private static final Pattern FORM =
            Pattern.compile("\\+?(\\d[\\d_]{0,40}(?:\\.\\d{0,40})?|\\.\\d{1,40})([eE][+-]?\\d{1,2})?\\h*(\\D*)");

    static Quantity parse(String text, String kind, String examples) {
        String stripped = text.strip();
        Matcher form = FORM.matcher(stripped);
        if (!form.matches()) {
            String cause = stripped.startsWith("-")
                    ? " (it is negative)"
                    : stripped.contains(",") ? " (use a decimal point, and no thousands separator)" : "";
            throw new IllegalArgumentException("'" + text + "' is not a " + kind + cause + "; write " + examples);
        }
        String digits = form.group(1).replace("_", "") + Objects.requireNonNullElse(form.group(2), "");
        return new Quantity(new BigDecimal(digits), form.group(3));
    }

    /** The factor of a prefix such as {@code G} or {@code Gi}, in any letter case. */
    static BigDecimal prefix(String prefix, boolean binary) {
        int power = prefix.isEmpty() ? 0 : "kmgtp".indexOf(Character.toLowerCase(prefix.charAt(0))) + 1;
        return BigDecimal.valueOf(binary ? 1024 : 1000).pow(power);
    }
}
