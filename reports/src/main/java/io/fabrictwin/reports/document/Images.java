package io.fabrictwin.reports.document;

import io.fabrictwin.reports.chart.Figure;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** A figure as an image file. */
public final class Images {
    /** Makes a figure as wide as a full-HD slide. */
    private static final int PIXELS_PER_UNIT = 2;

    private Images() {}

    /** With {@code scale} pixels to each of the figure's units. */
    public static BufferedImage picture(Figure figure, double scale) {
        BufferedImage image = new BufferedImage(
                Math.max(1, (int) (Figure.WIDTH * scale)),
                Math.max(1, (int) (figure.height() * scale)),
                BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D g = image.createGraphics();
        g.scale(scale, scale);
        figure.draw(g);
        g.dispose();
        return image;
    }

    public static void writePng(Figure figure, Path file) throws IOException {
        // Given a file, ImageIO would hide why it cannot be written.
        try (OutputStream out = Files.newOutputStream(file);
                ImageOutputStream image = new MemoryCacheImageOutputStream(out)) {
            ImageIO.write(picture(figure, PIXELS_PER_UNIT), "png", image);
        }
    }

    /** An {@code svg} element, which is both a whole file and fit to stand in a page. */
    public static String svg(Figure figure) throws IOException {
        return SvgCanvas.draw(figure);
    }
}
