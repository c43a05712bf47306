package io.fabrictwin.model.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
public final class Spelling {
    private static final int LONGEST = 200;

    private Spelling() {}

    public static Optional<String> nearest(String typed, Collection<String> known) {
        String word = typed.substring(0, Math.min(typed.length(), LONGEST)).toLowerCase(Locale.ROOT);
        return known.stream().sorted().min(Comparator.comparingInt(name -> cost(word, name.toLowerCase(Locale.ROOT))));
    }

    /** A clause to end a message with, or nothing when there is no name to offer. */
    public static String hint(String typed, Collection<String> known) {
        return nearest(typed, known)
                .map(name -> "; did you mean '" + name + "'?")
                .orElse("");
    }

    /** A wrong section counts for less than two slips in the last part, so that a misplaced key finds its home. */
    private static int cost(String typed, String known) {
        int whole = distance(typed, known);
        int last = distance(lastPart(typed), lastPart(known));
        return (2 * last + Math.min(Math.max(0, whole - last), 3)) * LONGEST + whole;
    }

    private static String lastPart(String dotted) {
        return dotted.substring(dotted.lastIndexOf('.') + 1);
    }

    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
