package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.result.Row;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One row of an nccl-tests table. The time and bus bandwidth are those out of place.
 *
 * @param reduction empty where the table has no such column
 * @param root absent where the table has no such column
 * @param uncheckedInPlace whether the out-of-place half alone was checked, as for ops that cannot work in place
 * @param choice the cells of {@link LoggedChoice}, where rccl-tests ends the row with them
 */
record NcclRow(
        long bytes,
        long count,
        String type,
        String reduction,
        OptionalInt root,
        Printed time,
        Printed bandwidth,
        Printed busBandwidth,
        OptionalDouble inPlaceTime,
        boolean wrong,
        boolean uncheckedInPlace,
        Row choice,
        Origin origin) {
    private static final Pattern START = Pattern.compile(
            "\\d{1,15}\\s+\\d{1,15}\\s+(?:u?int\\d{0,2}|b?float\\d{0,2}|half|double|char|bf16|fp?8\\w{0,8})(?:\\s.*)?");
    private static final Pattern BITS = Pattern.compile("\\d+");
    private static final int HALF = 4;
    /** Size, count, type, reduction and root. */
    private static final int PREAMBLE = 5;

    static boolean startsAt(String line) {
        return START.matcher(line).matches();
    }

    /** Empty while the row is incomplete. {@code header} is empty when the log has none. */
    static Optional<NcclRow> parse(String line, List<String> header, Origin origin) {
        List<String> fields = Printed.fields(line);
        int at = 3;
        String reduction = fields.size() > at && fields.get(at).matches("[a-z]+") ? fields.get(at++) : "";
        boolean rooted = header.isEmpty()
                ? fields.size() > at && fields.get(at).matches("-?\\d+") && fields.size() - at != 2 * HALF
                : header.contains("root");
        int first = rooted ? at + 1 : at;
        int halves = header.isEmpty() ? 2 : Collections.frequency(header, "busbw");
        int stride = stride(header);
        int second = first + stride;
        if (halves == 0
                || fields.size() < first + (halves - 1) * stride + HALF
                || (rooted && !fields.get(at).matches("-?\\d{1,9}"))) {
            return Optional.empty();
        }
        boolean wrong = false;
        for (int half = first; half < first + halves * stride; half += stride) {
            if (!fields.subList(half, half + 3).stream().allMatch(Printed::isNumber)) {
                return Optional.empty();
            }
            wrong |= isWrong(fields.get(half + 3), header.contains("#wrong"));
        }
        return Optional.of(new NcclRow(
                Long.parseLong(fields.get(0)),
                Long.parseLong(fields.get(1)),
                fields.get(2),
                reduction,
                rooted ? OptionalInt.of(Integer.parseInt(fields.get(at))) : OptionalInt.empty(),
                Printed.of(fields.get(first)),
                Printed.of(fields.get(first + 1)),
                Printed.of(fields.get(first + 2)),
                halves > 1 ? OptionalDouble.of(Double.parseDouble(fields.get(second))) : OptionalDouble.empty(),
                wrong,
                halves > 1
                        && fields.get(second + 3).equals("N/A")
                        && !fields.get(first + 3).equals("N/A"),
                choice(fields, header),
                origin));
    }

    private static Row choice(List<String> fields, List<String> header) {
        int at = header.indexOf("algo");
        if (at < 0 || fields.size() < at + 3) {
            return Row.EMPTY;
        }
        String channels = fields.get(at + 2);
        return LoggedChoice.cells(
                fields.get(at), fields.get(at + 1), Printed.isCount(channels) ? Long.parseLong(channels) : 0);
    }

    /** The cells of one half. Per-iteration figures may follow its four. */
    private static int stride(List<String> header) {
        return Math.max(HALF, header.lastIndexOf("busbw") - header.indexOf("busbw"));
    }

    /** Whether the benchmark may pause after this many cells: before the first half, or after either. */
    static boolean endsAPiece(int cells, List<String> header) {
        int preamble = header.isEmpty() ? PREAMBLE : header.indexOf("busbw") - 2;
        return cells >= preamble && (cells - preamble) % stride(header) == 0;
    }

    /** New tables count wrong elements. Old ones print the largest rounding error, with an asterisk if it is too large. */
    private static boolean isWrong(String cell, boolean counts) {
        return cell.endsWith("*")
                || ((counts ? Printed.isNumber(cell) : Printed.isCount(cell)) && Double.parseDouble(cell) > 0);
    }

    /** How many buffers of {@code count} elements the size holds: the ranks for ops that split it, else 1. */
    long parts() {
        Matcher bits = BITS.matcher(type);
        long width =
                switch (type) {
                    case "double" -> 8;
                    case "float", "int", "uint" -> 4;
                    case "half" -> 2;
                    default -> bits.find() ? Math.max(1, Long.parseLong(bits.group()) / 8) : 1;
                };
        return count == 0 ? 1 : bytes / (count * width);
    }

    /** Whether the printed bus bandwidth could be this factor times the algorithm's. */
    boolean admitsBusFactor(double factor) {
        return busBandwidth.admits(factor * bytes / time.value() / 1e3, time.step() / time.value())
                && (bandwidth.value() == 0
                        || busBandwidth.admits(factor * bandwidth.value(), bandwidth.step() / 2 / bandwidth.value()));
    }
}
