package io.fabrictwin.model.units;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes in bytes. KiB and a bare K are powers of two, as in nccl-tests; kB is a power of ten. */
public final class Size {
    public static final long KIB = 1L << 10;
    public static final long MIB = 1L << 20;
    public static final long GIB = 1L << 30;
    public static final long MAX = 1L << 50;

    private static final String EXAMPLES = "4096, 64KiB, 4MiB or 1GB";
    private static final Pattern UNIT = Pattern.compile("(?i)([kmgtp]?)(i?)(b|bytes?)?");
    private static final List<String> NAMES = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB");

    private Size() {}

    public static long parse(String text) {
        Quantity quantity = Quantity.parse(text, "size", EXAMPLES);
        Matcher unit = UNIT.matcher(quantity.unit());
        if (!unit.matches() || (unit.group(1).isEmpty() && !unit.group(2).isEmpty())) {
            throw new IllegalArgumentException("'" + quantity.unit() + "' is not a unit of size; write " + EXAMPLES);
        }
        if (List.of("Kb", "Mb", "Gb", "Tb", "Pb").contains(quantity.unit())) {
            throw new IllegalArgumentException("'" + text + "' reads as bits, but sizes are bytes; write " + EXAMPLES);
        }
        boolean binary = !unit.group(2).isEmpty() || unit.group(3) == null;
        BigDecimal bytes = quantity.number().multiply(Quantity.prefix(unit.group(1), binary));
        if (bytes.compareTo(BigDecimal.valueOf(MAX)) > 0) {
            throw new IllegalArgumentException("'" + text + "' is past the limit of " + format(MAX) + "; lower it");
        }
        if (unit.group(1).isEmpty() && bytes.stripTrailingZeros().scale() > 0) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number of bytes; write " + EXAMPLES);
        }
        return bytes.setScale(0, RoundingMode.HALF_UP).longValueExact();
    }

    /** For reading: "64 MiB", "1.5 GiB". */
    public static String format(long bytes) {
        int power = bytes <= 0 ? 0 : Math.min((63 - Long.numberOfLeadingZeros(bytes)) / 10, NAMES.size() - 1);
        return Numbers.plain(bytes / (double) (1L << (10 * power)), 4) + " " + NAMES.get(power);
    }

    /** Text that {@link #parse} reads back to the byte. */
    public static String exact(long bytes) {
        int power = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, NAMES.size() - 1);
        return (bytes >> (10 * power)) + (power == 0 ? "" : NAMES.get(power));
    }
}
