package io.fabrictwin.reports.document;

import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Tooltip;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Consumer;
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
        return picture(figure, scale, tooltip -> {});
    }

    public static BufferedImage picture(Figure figure, double scale, Consumer<Tooltip> tooltips) {
        BufferedImage image = new BufferedImage(
                Math.max(1, (int) (Figure.WIDTH * scale)),
                Math.max(1, (int) (figure.height() * scale)),
                BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D g = image.createGraphics();
        g.scale(scale, scale);
        figure.draw(g).forEach(tooltips);
        g.dispose();
        return image;
    }

    public static byte[] png(Figure figure) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        // Given a plain stream, ImageIO would go through a temporary file.
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(picture(figure, PIXELS_PER_UNIT), "png", out);
        }
        return bytes.toByteArray();
    }

    /** An {@code svg} element, which is both a whole file and fit to stand in a page. */
    public static String svg(Figure figure) throws IOException {
        return SvgCanvas.draw(figure);
    }
}
