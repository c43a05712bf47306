package io.fabrictwin.exec.desktop;

import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Tooltip;
import io.fabrictwin.reports.document.Images;
import java.awt.Dimension;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.event.MouseEvent;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.List;
import javax.swing.JComponent;
import javax.swing.JToolTip;
import javax.swing.ToolTipManager;
import org.jspecify.annotations.Nullable;

/** A figure, scaled to the width that it is given. */
final class FigureView extends JComponent {
    private static final long serialVersionUID = 1L;
    private static final double LARGEST = 1.15;

    private final transient Figure figure;
    private final int height;
    private final transient List<Tooltip> tooltips = new ArrayList<>();
    private transient @Nullable BufferedImage picture;

    FigureView(Figure figure) {
        this.figure = figure;
        height = figure.height();
        setName("chart " + figure.name());
        ToolTipManager.sharedInstance().registerComponent(this);
    }

    @Override
    public @Nullable String getToolTipText(MouseEvent event) {
        return tooltips.stream()
                .filter(tip -> Math.hypot(tip.x() - event.getX() / scale(), tip.y() - event.getY() / scale())
                        <= Tooltip.RADIUS)
                .findFirst()
                .map(tip -> String.join(";  ", tip.text().lines().toList()))
                .orElse(null);
    }

    @Override
    public JToolTip createToolTip() {
        return Look.plain(super.createToolTip());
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
            tooltips.clear();
            shown = Images.picture(figure, pixels, tooltips::add);
            picture = shown;
        }
        g.scale(1 / density, 1 / density);
        g.drawImage(shown, 0, 0, null);
        g.dispose();
    }
}
