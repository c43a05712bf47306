package io.fabrictwin.exec.output;

import java.util.regex.Pattern;

/** Keeps a terminal from obeying control characters in a user's text. */
public final class Printable {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    private Printable() {}

    public static String of(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }
}
