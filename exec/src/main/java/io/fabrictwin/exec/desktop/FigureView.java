package io.fabrictwin.exec.desktop;

import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.document.Images;
import java.awt.Dimension;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import javax.swing.JComponent;
import org.jspecify.annotations.Nullable;

/** A figure, scaled to the width that it is given. */
final class FigureView extends JComponent {
    private static final long serialVersionUID = 1L;
    private static final double LARGEST = 1.15;

    private final transient Figure figure;
    private final int height;
    private transient @Nullable BufferedImage picture;

    FigureView(Figure figure) {
        this.figure = figure;
        height = figure.height();
        setName("chart " + figure.name());
    }

    double scale() {
        return Math.min(LARGEST, Math.max(1, getWidth()) / (double) Figure.WIDTH);
    }

    @Override
    public Dimension getPreferredSize() {
        return new Dimension(Figure.WIDTH, (int) Math.ceil(height * scale()));
    }

    @Override
    protected void paintComponent(Graphics graphics) {
        Graphics2D g = (Graphics2D) graphics.create();
        double density = g.getTransform().getScaleX();
        double pixels = scale() * density;
        int width = (int) Math.max(1, Figure.WIDTH * pixels);
        BufferedImage shown = picture;
        if (shown == null || shown.getWidth() != width) {
            shown = Images.picture(figure, pixels);
            picture = shown;
        }
        g.scale(1 / density, 1 / density);
        g.drawImage(shown, 0, 0, null);
        g.dispose();
    }
}
