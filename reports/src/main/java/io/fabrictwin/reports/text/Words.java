package io.fabrictwin.reports.text;

import io.fabrictwin.model.units.Numbers;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The small grammar of computed sentences. */
public final class Words {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]");

    private Words() {}

    /** "a, b and c", or "a, b, c and 5 more" past {@code most}. */
    public static String list(List<String> items, String conjunction, int most) {
        if (items.size() > most) {
            return String.join(", ", items.subList(0, most - 1)) + " " + conjunction + " "
                    + Numbers.grouped(items.size() - most + 1L) + " more";
        }
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " " + conjunction + " " + items.get(last);
    }

    /** The parts that are not empty. */
    public static String join(String separator, String... parts) {
        return Arrays.stream(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(separator));
    }

    public static String count(long number, String noun) {
        return Numbers.grouped(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String quoted(String name) {
        return "“" + name + "”";
    }

    public static String capitalised(String text) {
        return text.isEmpty() ? text : text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    /** "54%" or "1.2%", without a sign. */
    public static String percent(double percent) {
        double size = Math.abs(percent);
        return (size >= 9.95 ? Numbers.grouped(Math.round(size)) : Numbers.fixed(size, 1)) + "%";
    }

    public static String signedPercent(double percent) {
        return (percent <= -0.05 ? "−" : "+") + percent(percent);
    }

    /** The last part of a dotted key. */
    public static String shortKey(String key) {
        return key.substring(key.lastIndexOf('.') + 1);
    }

    /** As short as still tells it from the others. */
    public static String shortKey(String key, List<String> among) {
        boolean alone = among.stream()
                        .filter(other -> shortKey(other).equals(shortKey(key)))
                        .count()
                < 2;
        return alone ? shortKey(key) : key.substring(key.indexOf('.') + 1);
    }

    /** On one line, without the characters that XML and PDF cannot hold. */
    public static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(" ");
    }

    /** Groups names such as "rank 3 NIC" by their rank, in the order in which they come. */
    public static Collection<List<String>> byRank(List<String> names) {
        return names.stream()
                .collect(Collectors.groupingBy(
                        name -> name.replaceFirst("^(rank \\d+) .*", "$1"), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** At most {@code most} items, evenly spaced, with the first and the last. */
    public static <T> List<T> thinned(List<T> items, int most) {
        return items.size() <= most
                ? items
                : IntStream.range(0, most)
                        .mapToObj(i -> items.get((int) Math.round(i * (items.size() - 1.0) / (most - 1))))
                        .toList();
    }
}
