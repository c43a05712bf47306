package io.fabrictwin.reports.document;

import java.util.Arrays;
import java.util.List;

/** A cell of a table. */
public record Cell(String text, Tone tone) {
    public enum Tone {
        PLAIN,
        NUMBER,
        GOOD,
        BAD
    }

    public static Cell of(String text) {
        return new Cell(text, Tone.PLAIN);
    }

    public static Cell number(String text) {
        return new Cell(text, Tone.NUMBER);
    }

    public static Cell verdict(String text, boolean good) {
        return new Cell(text, good ? Tone.GOOD : Tone.BAD);
    }

    public static List<Cell> row(String... texts) {
        return Arrays.stream(texts).map(Cell::of).toList();
    }
}
