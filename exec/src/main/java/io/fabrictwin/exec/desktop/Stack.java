package io.fabrictwin.exec.desktop;

import java.awt.Color;
import java.awt.Component;
import java.awt.Dimension;
import java.awt.Insets;
import java.awt.Rectangle;
import java.util.List;
import javax.swing.BorderFactory;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JViewport;
import javax.swing.Scrollable;

/** Parts one above another, each as wide as the view and as tall as it needs at that width. */
final class Stack extends JPanel implements Scrollable {
    private static final long serialVersionUID = 1L;

    Stack() {
        super(null);
        setBackground(Color.WHITE);
        setBorder(Look.padding(8, 14));
    }

    JScrollPane scrolling() {
        JScrollPane pane =
                new JScrollPane(this, JScrollPane.VERTICAL_SCROLLBAR_ALWAYS, JScrollPane.HORIZONTAL_SCROLLBAR_NEVER);
        pane.setBorder(BorderFactory.createEmptyBorder());
        pane.getViewport().setBackground(Color.WHITE);
        return pane;
    }

    void replace(List<? extends JComponent> parts) {
        removeAll();
        parts.forEach(this::add);
        revalidate();
        repaint();
    }

    @Override
    public void doLayout() {
        if (arrange(getWidth()) != getHeight() && !(getParent() instanceof JViewport)) {
            revalidate();
        }
    }

    @Override
    public Dimension getPreferredSize() {
        int width = getParent() instanceof JViewport view ? view.getWidth() : getWidth();
        return new Dimension(200, arrange(width > 0 ? width : 600));
    }

    @Override
    public Dimension getPreferredScrollableViewportSize() {
        return getPreferredSize();
    }

    @Override
    public int getScrollableUnitIncrement(Rectangle visible, int orientation, int direction) {
        return 24;
    }

    @Override
    public int getScrollableBlockIncrement(Rectangle visible, int orientation, int direction) {
        return visible.height - 24;
    }

    @Override
    public boolean getScrollableTracksViewportWidth() {
        return true;
    }

    @Override
    public boolean getScrollableTracksViewportHeight() {
        return false;
    }

    /** Returns the height that it took. */
    private int arrange(int width) {
        Insets insets = getInsets();
        int room = Math.max(40, width - insets.left - insets.right);
        int y = insets.top;
        for (Component part : getComponents()) {
            if (part.isVisible()) {
                part.setSize(room, Math.max(1, part.getHeight()));
                part.setBounds(insets.left, y, room, part.getPreferredSize().height);
                y += part.getHeight();
            }
        }
        return y + insets.bottom;
    }
}
