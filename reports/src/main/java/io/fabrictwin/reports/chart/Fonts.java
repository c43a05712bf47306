package io.fabrictwin.reports.chart;

import java.awt.Font;
import java.awt.FontFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The bundled typeface, so that a chart is laid out alike on every host. */
public final class Fonts {
    public static final String REGULAR_FILE = "/com/formdev/flatlaf/fonts/roboto/Roboto-Regular.ttf";
    public static final String BOLD_FILE = "/com/formdev/flatlaf/fonts/roboto/Roboto-Bold.ttf";

    static final Font REGULAR = load(REGULAR_FILE);
    static final Font BOLD = load(BOLD_FILE);

    private Fonts() {}

    public static InputStream open(String file) {
        return Objects.requireNonNull(Fonts.class.getResourceAsStream(file), file);
    }

    private static Font load(String file) {
        try (InputStream in = open(file)) {
            return Font.createFont(Font.TRUETYPE_FONT, in);
        } catch (IOException | FontFormatException e) {
            throw new IllegalStateException("cannot load " + file, e);
        }
    }
}
