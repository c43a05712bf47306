package io.fabrictwin.validation.measured;

import io.fabrictwin.model.result.Row;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What NCCL's or RCCL's own lines say of a run: the variables that it read, its version, and what it chose for each size. */
public final class LibraryLog {
    /** Its groups are the name and the value. */
    public static final Pattern VARIABLE = Pattern.compile("\\b([NR]CCL_\\w+) set by environment to (.*?)\\.?$");

    private static final Pattern CHOICE = Pattern.compile(
            "(\\d{1,15}) Bytes -> Algo (\\w+) proto (\\w+)(?: channel\\{Lo\\.\\.Hi\\}=\\{(\\d{1,4})\\.\\.(\\d{1,4})\\})?");

    /** Newer versions name the choice, and give the size of one rank's part. */
    private final Map<Long, Row> choiceByPart = new HashMap<>();
    /** Older ones number it, and give the whole size. */
    private final Map<Long, Row> choiceBySize = new HashMap<>();

    private Row settings = Row.EMPTY;

    LibraryLog() {}

    void accept(String message) {
        Matcher variable = VARIABLE.matcher(message);
        if (variable.find()) {
            setVariable(variable.group(1), variable.group(2));
        }
        LoggedVersion.in(message).ifPresent(this::setVersion);
        Matcher choice = CHOICE.matcher(message);
        if (choice.find()) {
            boolean named = choice.group(4) != null;
            long channels = named ? Long.parseLong(choice.group(5)) - Long.parseLong(choice.group(4)) + 1 : 0;
            (named ? choiceByPart : choiceBySize)
                    .put(Long.valueOf(choice.group(1)), LoggedChoice.cells(choice.group(2), choice.group(3), channels));
        }
    }

    void setVariable(String name, String value) {
        settings = settings.with(CollectiveRows.ifModelled("env." + name, value));
    }

    void setVersion(LoggedVersion version) {
        settings = settings.with(CollectiveRows.ifModelled(LoggedVersion.KEY, version.release()));
    }

    /** As cells of study keys. */
    Row settings() {
        return settings;
    }

    Row choiceFor(NcclRow row) {
        return choiceByPart.getOrDefault(
                row.bytes() / Math.max(1, row.parts()), choiceBySize.getOrDefault(row.bytes(), Row.EMPTY));
    }
}
