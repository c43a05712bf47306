package io.fabrictwin.model.config;

import io.fabrictwin.model.BadInputException;

/** Where a value was written: a file and line, or an argument (line 0). */
public record Origin(String source, int line) {
    public static Origin of(String source) {
        return new Origin(source, 0);
    }

    public BadInputException error(String message) {
        return new BadInputException(this + ": " + message);
    }

    @Override
    public String toString() {
        return line > 0 ? source + ":" + line : source;
    }
}
