package io.fabrictwin.reports.chart;

import java.awt.AWTError;
import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.font.FontRenderContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;

/** The bundled typeface, so that a chart is laid out alike on every host. */
public final class Fonts {
    public static final String REGULAR_FILE = "/com/formdev/flatlaf/fonts/roboto/Roboto-Regular.ttf";
    public static final String BOLD_FILE = "/com/formdev/flatlaf/fonts/roboto/Roboto-Bold.ttf";

    public static final String MISSING =
            "Java cannot draw text on this host, so there are no charts. Install fontconfig "
                    + "and any font (Debian, Ubuntu: apt install fontconfig fonts-dejavu-core) and see that /tmp is writable, "
                    + "or run “twin report” on another host.";

    /** Regular and bold. Empty on a bare cluster node, where Java's font system does not start. */
    private static final List<Font> FACES = loadFaces();

    private Fonts() {}

    public static boolean areAvailable() {
        return !FACES.isEmpty();
    }

    public static InputStream open(String file) {
        return Objects.requireNonNull(Fonts.class.getResourceAsStream(file), file);
    }

    static Font regular() {
        return FACES.get(0);
    }

    static Font bold() {
        return FACES.get(1);
    }

    private static List<Font> loadFaces() {
        try (InputStream regular = open(REGULAR_FILE);
                InputStream bold = open(BOLD_FILE)) {
            List<Font> faces =
                    List.of(Font.createFont(Font.TRUETYPE_FONT, regular), Font.createFont(Font.TRUETYPE_FONT, bold));
            return faces.get(0)
                            .getStringBounds("0", new FontRenderContext(null, true, true))
                            .isEmpty()
                    ? List.of()
                    : faces;
        } catch (IOException | FontFormatException | RuntimeException | LinkageError | InternalError | AWTError e) {
            return List.of();
        }
    }
}
