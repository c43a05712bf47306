package io.fabrictwin.reports.text;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Shortens names so that they can still be told apart. */
public final class ShortNames {
    private static final String GAP = "…";

    private ShortNames() {}

    /** A name that is too long loses what it shares with the other long ones. If that is not enough, it gets its number in the list. */
    public static List<String> of(List<String> names, int most) {
        List<String> tooLong =
                names.stream().filter(name -> name.length() > most).distinct().toList();
        Map<String, String> shortened = new HashMap<>();
        for (String separator : List.of(", ", " ", "-", "_")) {
            List<List<String>> parts = tooLong.stream()
                    .map(name -> List.of(name.split(separator, -1)))
                    .toList();
            int head = shared(parts, 0, false);
            int tail = shared(parts, head, true);
            List<String> middles = parts.stream()
                    .map(own -> (head > 0 ? GAP : "")
                            + String.join(separator, own.subList(head, own.size() - tail))
                            + (tail > 0 ? GAP : ""))
                    .toList();
            if (shortened.isEmpty()
                    && tooLong.size() > 1
                    && middles.stream().allMatch(middle -> middle.length() <= most)) {
                IntStream.range(0, tooLong.size()).forEach(i -> shortened.put(tooLong.get(i), middles.get(i)));
            }
        }
        return IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i).length() <= most
                        ? names.get(i)
                        : shortened.getOrDefault(
                                names.get(i), cut(names.get(i), most, tooLong.size() > 1 ? "(" + (i + 1) + ") " : "")))
                .toList();
    }

    /** How many parts all have in common at one end. Each keeps at least one besides the {@code taken} at the other end. */
    private static int shared(List<List<String>> parts, int taken, boolean fromEnd) {
        int room = parts.stream().mapToInt(List::size).min().orElse(0) - taken - 1;
        return (int) IntStream.range(0, room)
                .takeWhile(i -> parts.stream()
                                .map(own -> own.get(fromEnd ? own.size() - 1 - i : i))
                                .distinct()
                                .count()
                        == 1)
                .count();
    }

    private static String cut(String name, int most, String number) {
        int half = (most - number.length() - 1) / 2;
        return Words.printable(number + name.substring(0, half) + GAP + name.substring(name.length() - half));
    }
}
