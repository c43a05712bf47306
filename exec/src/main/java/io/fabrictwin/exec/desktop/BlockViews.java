package io.fabrictwin.exec.desktop;

import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.document.Cell;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import java.awt.Color;
import java.awt.Container;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.FontMetrics;
import java.util.ArrayList;
import java.util.List;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTable;
import javax.swing.SwingConstants;
import javax.swing.SwingUtilities;
import javax.swing.table.DefaultTableCellRenderer;
import javax.swing.table.TableCellRenderer;

/** Shows a report's sections with Swing's parts. */
final class BlockViews {
    private final Exports exports;

    BlockViews(Exports exports) {
        this.exports = exports;
    }

    List<JComponent> of(List<Section> sections) {
        List<JComponent> views = new ArrayList<>();
        for (Section section : sections) {
            if (sections.size() > 1) {
                views.add(Look.prose(section.title(), "font: bold +4; border: 10,0,4,0"));
            }
            section.blocks().forEach(block -> views.addAll(of(block)));
        }
        return views;
    }

    JComponent buttons(Figure figure) {
        JButton export = new JButton(Look.action("Export chart…", () -> exports.chart(figure)));
        export.setName("export " + figure.name());
        JPanel row = Look.row(new JLabel(), new JButton(Look.action("Copy", () -> exports.copy(figure))), export);
        row.setOpaque(false);
        row.setBorder(BorderFactory.createEmptyBorder(0, 0, 8, 0));
        return row;
    }

    private List<JComponent> of(Content block) {
        if (block instanceof Content.Chart chart) {
            return List.of(new FigureView(chart.figure()), buttons(chart.figure()));
        }
        if (block instanceof Content.Table table) {
            return List.of(Look.prose(table.caption(), "font: bold; border: 10,0,4,0"), table(table));
        }
        if (block instanceof Content.Bullets bullets) {
            return bullets.items().stream()
                    .<JComponent>map(item -> Look.prose("•  " + item, ""))
                    .toList();
        }
        return List.of(
                Look.prose(block instanceof Content.Code code ? code.text() : ((Content.Paragraph) block).text(), ""));
    }

    private static JComponent table(Content.Table table) {
        JTable view = new JTable(table.rows().size(), table.header().size());
        view.setDefaultEditor(Object.class, null);
        view.setAutoResizeMode(JTable.AUTO_RESIZE_OFF);
        view.setShowHorizontalLines(true);
        view.setRowHeight(24);
        view.setDefaultRenderer(Object.class, renderer(table));
        view.getTableHeader().setReorderingAllowed(false);
        FontMetrics metrics = view.getFontMetrics(view.getFont().deriveFont(Font.BOLD));
        for (int column = 0; column < table.header().size(); column++) {
            int width = metrics.stringWidth(table.header().get(column));
            for (int row = 0; row < table.rows().size(); row++) {
                String text = table.rows().get(row).get(column).text();
                view.setValueAt(text, row, column);
                width = Math.max(width, metrics.stringWidth(text));
            }
            // The space keeps the header's renderer from taking an arm's name for markup.
            view.getColumnModel()
                    .getColumn(column)
                    .setHeaderValue(" " + table.header().get(column));
            view.getColumnModel().getColumn(column).setPreferredWidth(Math.min(width, 2000) + 18);
        }
        JScrollPane pane = new JScrollPane(view);
        pane.setBorder(BorderFactory.createEmptyBorder());
        pane.getViewport().setBackground(Color.WHITE);
        pane.setPreferredSize(new Dimension(200, 24 * table.rows().size() + 42));
        // The page scrolls, not the table.
        pane.setWheelScrollingEnabled(false);
        pane.addMouseWheelListener(event -> {
            Container page = SwingUtilities.getAncestorOfClass(JScrollPane.class, pane);
            page.dispatchEvent(SwingUtilities.convertMouseEvent(pane, event, page));
        });
        return pane;
    }

    private static TableCellRenderer renderer(Content.Table table) {
        DefaultTableCellRenderer label = Look.plain(new DefaultTableCellRenderer());
        return (view, value, selected, focused, row, column) -> {
            Cell.Tone tone = table.rows().get(row).get(column).tone();
            label.setForeground(
                    switch (tone) {
                        case GOOD -> Palette.GOOD;
                        case BAD -> Palette.ALERT;
                        case PLAIN, NUMBER -> Palette.INK;
                    });
            label.setHorizontalAlignment(tone == Cell.Tone.NUMBER ? SwingConstants.RIGHT : SwingConstants.LEFT);
            return label.getTableCellRendererComponent(view, value, selected, focused, row, column);
        };
    }
}
