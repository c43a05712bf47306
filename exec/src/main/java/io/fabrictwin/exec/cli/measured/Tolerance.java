package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.units.Numbers;

/** Reads {@code --tolerance}. */
final class Tolerance {
    private Tolerance() {}

    static double percent(String text) {
        Origin origin = Origin.of("--tolerance " + text);
        String digits = text.replaceFirst("\\s*%$", "");
        if (!digits.matches("\\d{1,9}(\\.\\d*)?|\\.\\d+")) {
            throw origin.error("write a percentage, such as 5%");
        }
        double percent = Double.parseDouble(digits);
        if (!text.endsWith("%") && percent > 0 && percent < 1) {
            throw origin.error("this could be " + digits + "% or " + Numbers.plain(100 * percent, 6)
                    + "%; write the one that you mean");
        }
        return percent;
    }
}
