package io.fabrictwin.reports.text;

import io.fabrictwin.model.units.Numbers;
import java.util.List;

/** What a number in the results stands for, and how to write it. */
public enum Unit {
    BYTES,
    MICROSECONDS,
    GB_PER_S,
    BYTES_PER_S,
    /** A number of bytes a second, shown in bits as line rates are. */
    LINE_RATE,
    PERCENT,
    PLAIN;

    /** A multiple of a unit that keeps numbers short: {@code value / factor} is in {@code symbol}. */
    public record Multiple(double factor, String symbol) {}

    private static final List<String> SIZES = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB");

    /** By the endings that the columns of results.csv have. */
    public static Unit ofColumn(String name) {
        if (name.endsWith("_us")) {
            return MICROSECONDS;
        }
        if (name.endsWith("gb_per_s")) {
            return GB_PER_S;
        }
        if (name.endsWith("_percent")) {
            return PERCENT;
        }
        return name.endsWith("bytes") ? BYTES : PLAIN;
    }

    public Multiple multipleFor(double value) {
        double size = Math.abs(value);
        return switch (this) {
            case BYTES -> {
                int power = Math.min(Math.max(Math.getExponent(size), 0) / 10, SIZES.size() - 1);
                yield new Multiple(Math.scalb(1.0, 10 * power), SIZES.get(power));
            }
            case MICROSECONDS -> {
                if (size >= 1e3) {
                    yield size >= 1e6 ? new Multiple(1e6, "s") : new Multiple(1e3, "ms");
                }
                yield size >= 1 || size == 0 ? new Multiple(1, "µs") : new Multiple(1e-3, "ns");
            }
            case GB_PER_S -> new Multiple(1, "GB/s");
            case BYTES_PER_S -> new Multiple(1e9, "GB/s");
            case LINE_RATE -> new Multiple(1e9 / 8, "Gb/s");
            case PERCENT -> new Multiple(1, "%");
            case PLAIN -> new Multiple(1, "");
        };
    }

    /** "46.6 GB/s", "64 MiB", "12.5 µs". */
    public String format(double value) {
        Multiple multiple = multipleFor(value);
        String gap = this == PERCENT || this == PLAIN ? "" : " ";
        double scaled = value / multiple.factor();
        // Bandwidths stand side by side, where 29 beside 46.9 would look less exact.
        boolean tens = this == GB_PER_S && scaled >= 10 && scaled < 99.95;
        return (tens ? Numbers.fixed(scaled, 1) : number(scaled)) + gap + multiple.symbol();
    }

    /** Three significant digits, but every digit of the whole part. */
    public static String number(double value) {
        return Math.abs(value) >= 1000 ? Numbers.grouped(Math.round(value)) : Numbers.plain(value, 3);
    }
}
