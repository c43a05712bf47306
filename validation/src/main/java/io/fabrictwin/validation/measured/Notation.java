package io.fabrictwin.validation.measured;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a table writes its numbers. A cell such as {@code 1,234} is read as the table's other cells show, or refused. */
enum Notation {
    DECIMAL_POINT,
    DECIMAL_COMMA,
    UNKNOWN;

    private static final Pattern NUMBER =
            Pattern.compile("([+-]?[\\d.,][\\d.,'’\\h]{0,60}+(?:[eE][+-]?\\d{1,2})?)\\h*(\\D{0,12})");
    private static final Pattern SPACERS = Pattern.compile("['’\\h]");
    private static final Pattern ONE_GROUP = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern COMMA_GROUPS = Pattern.compile("[+-]?[1-9]\\d{0,2}(?:,\\d{2,3})*,\\d{3}(?:\\.\\d*)?");
    private static final Pattern POINT_GROUPS = Pattern.compile("[+-]?[1-9]\\d{0,2}(?:\\.\\d{3})+(?:,\\d*)?");

    /** What all the cells that show a notation agree on. */
    static Notation of(Stream<String> cells) {
        Set<Notation> shown = cells.map(NUMBER::matcher)
                .filter(Matcher::matches)
                .map(number -> shownBy(digits(number)))
                .filter(notation -> notation != UNKNOWN)
                .collect(Collectors.toSet());
        return shown.size() == 1 ? shown.iterator().next() : UNKNOWN;
    }

    private static String digits(Matcher number) {
        return SPACERS.matcher(number.group(1)).replaceAll("");
    }

    private static Notation shownBy(String digits) {
        if (ONE_GROUP.matcher(digits).matches()) {
            return UNKNOWN;
        }
        if (COMMA_GROUPS.matcher(digits).matches()) {
            return DECIMAL_POINT;
        }
        if (POINT_GROUPS.matcher(digits).matches() || digits.contains(",")) {
            return DECIMAL_COMMA;
        }
        return digits.contains(".") ? DECIMAL_POINT : UNKNOWN;
    }

    /**
     * The cell with a decimal point and no grouping, its unit kept. Anything but a number stays as it is.
     *
     * @param whole whether a bare number must be whole, which settles what {@code 1,024} means
     */
    String plain(String cell, boolean whole) {
        Matcher number = NUMBER.matcher(cell);
        if (!number.matches()) {
            return cell;
        }
        String digits = digits(number);
        Notation notation = shownBy(digits);
        if (notation == UNKNOWN
                && digits.contains(",")
                && whole
                && number.group(2).isEmpty()) {
            notation = DECIMAL_POINT;
        } else if (notation == UNKNOWN) {
            notation = this;
        }
        if (notation == UNKNOWN && digits.contains(",")) {
            throw new IllegalArgumentException(
                    "'" + cell + "' could have a decimal comma or a thousands separator; write it as "
                            + digits.replace(',', '.') + " or " + digits.replace(",", ""));
        }
        Pattern grouped = notation == DECIMAL_COMMA ? POINT_GROUPS : COMMA_GROUPS;
        String ungrouped =
                grouped.matcher(digits).matches() ? digits.replace(notation == DECIMAL_COMMA ? "." : ",", "") : digits;
        return ungrouped.replace(',', '.') + number.group(2);
    }
}
