package io.fabrictwin.model.config;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.config.ValueType.Shape;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The types of value that keys take. */
@Api({"SIZE", "RATE", "TIME", "FLAG", "integer"})
public final class Types {
    public static final ValueType<String> TEXT = scalar(Shape.TEXT, "text", text -> text, text -> text);
    /** Read it with {@link Settings#path}, which resolves it against the study's folder. */
    public static final ValueType<String> PATH = scalar(Shape.PATH, "path", text -> text, text -> text);

    public static final ValueType<Long> SIZE = scalar(Shape.SIZE, "size", Size::parse, Size::exact);
    public static final ValueType<Double> RATE = scalar(Shape.RATE, "rate", Rate::parse, Rate::exact);
    public static final ValueType<Long> TIME = scalar(Shape.TIME, "time", Time::parse, Time::exact);
    public static final ValueType<Boolean> FLAG = scalar(Shape.FLAG, "true or false", Types::flag, String::valueOf);

    /** What is left of a rate. The fitter knows an efficiency by these bounds. */
    public static final ValueType<Double> EFFICIENCY = number(0.01, 1);

    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?(\\d[\\d_]{0,40}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][+-]?\\d{1,2})?");

    private Types() {}

    public static <T> ValueType<T> scalar(
            Shape shape, String description, Function<String, T> parser, Function<T, String> writer) {
        return new ValueType<>(shape, description, List.of(), (node, what) -> parser.apply(node.scalar(what)), writer);
    }

    public static ValueType<Integer> integer(int min, int max) {
        String description = "whole number from " + Numbers.grouped(min) + " to " + Numbers.grouped(max);
        return scalar(Shape.INTEGER, description, text -> (int) whole(text, min, max, description), String::valueOf)
                .within(min, max);
    }

    public static ValueType<Long> longInteger() {
        return scalar(
                Shape.INTEGER,
                "whole number",
                text -> whole(text, Long.MIN_VALUE, Long.MAX_VALUE, "whole number"),
                String::valueOf);
    }

    /** A plain number; {@code 5%} reads as 0.05. */
    public static ValueType<Double> number(double min, double max) {
        String description = "number from " + Numbers.plain(min, 6) + " to " + Numbers.plain(max, 6);
        return scalar(
                        Shape.NUMBER,
                        description,
                        text -> {
                            boolean percent = text.endsWith("%");
                            double value = decimal(
                                            percent
                                                    ? text.substring(0, text.length() - 1)
                                                            .strip()
                                                    : text)
                                    .map(number -> number.movePointLeft(percent ? 2 : 0)
                                            .doubleValue())
                                    .orElse(Double.NaN);
                            if (!(value >= min && value <= max)) {
                                boolean lacksPercent = !percent && min < 1 && value / 100 >= min && value / 100 <= max;
                                throw new IllegalArgumentException("'" + text + "' must be a " + description
                                        + (lacksPercent ? "; did you mean " + text + "%?" : ""));
                            }
                            return value;
                        },
                        value -> Numbers.plain(value, 12))
                .within(min, max);
    }

    /** A share that may pass 100%. A bare 10 is then valid, as 1,000%, and draws a warning. */
    public static ValueType<Double> share(double min, double max) {
        return number(min, max).doubting(node -> decimal(node.text().strip())
                .filter(bare -> bare.compareTo(BigDecimal.ONE) >= 0)
                .map(bare -> "means " + Numbers.grouped(Math.round(100 * bare.doubleValue())) + "%; did you mean "
                        + node.text().strip() + "%?"));
    }

    /** A size of at least {@code min} bytes. */
    public static ValueType<Long> size(long min) {
        return scalar(
                Shape.SIZE,
                "size, at least " + Size.format(min),
                text -> {
                    long bytes = Size.parse(text);
                    if (bytes < min) {
                        throw new IllegalArgumentException("'" + text + "' must be at least " + Size.format(min));
                    }
                    return bytes;
                },
                Size::exact);
    }

    /** One of an enum's constants, written as {@link #word} does, in any letter case and with any hyphens. */
    public static <E extends Enum<E>> ValueType<E> choice(Class<E> type) {
        return choice(List.of(type.getEnumConstants()), Types::word);
    }

    public static <T> ValueType<T> choice(List<T> values, Function<T, String> name) {
        List<String> words = values.stream().map(name).toList();
        String description = String.join(", ", words);
        return new ValueType<>(
                Shape.CHOICE,
                description,
                words,
                (node, what) -> {
                    String text = node.scalar(what);
                    return values.stream()
                            .filter(value -> squeeze(name.apply(value)).equals(squeeze(text)))
                            .findFirst()
                            .orElseThrow(() -> new IllegalArgumentException(
                                    "'" + text + "' is not one of " + description + Spelling.hint(text, words)));
                },
                name);
    }

    public static <T> ValueType<List<T>> listOf(ValueType<T> item) {
        return new ValueType<>(
                Shape.LIST,
                "list, each a " + item.description(),
                List.of(),
                (node, what) -> node.items(what).stream()
                        .map(each -> item.reader().apply(each, what))
                        .toList(),
                list -> list.stream().map(item.writer()).collect(Collectors.joining(", ", "[", "]")));
    }

    /** A list or mapping that its user reads itself. */
    public static ValueType<Node> tree(Shape shape, String description) {
        return new ValueType<>(shape, description, List.of(), (node, what) -> node, Node::text);
    }

    /** {@code OUT_OF_MEMORY} as users write it: {@code out-of-memory}. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static String squeeze(String word) {
        return word.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "").replace(" ", "");
    }

    private static Optional<BigDecimal> decimal(String text) {
        return DECIMAL.matcher(text).matches() ? Optional.of(new BigDecimal(text.replace("_", ""))) : Optional.empty();
    }

    private static long whole(String text, long min, long max, String description) {
        return decimal(text)
                .filter(number -> number.stripTrailingZeros().scale() <= 0)
                .filter(number -> number.compareTo(BigDecimal.valueOf(min)) >= 0
                        && number.compareTo(BigDecimal.valueOf(max)) <= 0)
                .orElseThrow(() -> new IllegalArgumentException("'" + text + "' must be a " + description))
                .longValue();
    }

    private static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("'" + text + "' must be true or false");
        };
    }
}
