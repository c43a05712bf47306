package io.fabrictwin.exec.desktop;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An error or a warning, with the line of the study that it names, or 0. */
record Problem(String message, int line) {
    static Problem of(String message, Path file) {
        Matcher place = Pattern.compile(Pattern.quote(file.toString()) + "(?::(\\d{1,9}))?: (.*)", Pattern.DOTALL)
                .matcher(message);
        return place.matches()
                ? new Problem(place.group(2), place.group(1) == null ? 0 : Integer.parseInt(place.group(1)))
                : new Problem(message, 0);
    }

    String located() {
        return (line > 0 ? "Line " + line + ": " : "") + message;
    }
}
