package io.fabrictwin.reports.document;

import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.LineChart;
import io.fabrictwin.reports.chart.Pen;
import io.fabrictwin.reports.text.Unit;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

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
        BufferedImage image = picture(figure, PIXELS_PER_UNIT);
        try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(file))) {
            Png.write(image, out);
        }
    }

    /** Draws and returns a small chart, so that the first real one finds everything loaded. */
    public static Figure rehearsePng() throws IOException {
        List<LineChart.Dot> dots = List.of(LineChart.Dot.at(1, 1, Pen.Mark.DOT), LineChart.Dot.at(2, 2, Pen.Mark.DOT));
        Figure figure = new Figure(
                "rehearsal",
                "Time",
                "size",
                LineChart.of(
                        "Size",
                        Unit.BYTES,
                        "Time",
                        Unit.MICROSECONDS,
                        List.of(new LineChart.Series("arm", Pen.of(2), dots, List.of()))));
        Png.write(picture(figure, 0.25), new DataOutputStream(OutputStream.nullOutputStream()));
        return figure;
    }

    /** An {@code svg} element, which is both a whole file and fit to stand in a page. */
    public static String svg(Figure figure) throws IOException {
        return SvgCanvas.draw(figure);
    }
}
