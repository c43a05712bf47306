package io.fabrictwin.exec.desktop;

import com.formdev.flatlaf.FlatClientProperties;
import com.formdev.flatlaf.FlatLaf;
import com.formdev.flatlaf.FlatLightLaf;
import com.formdev.flatlaf.fonts.roboto.FlatRobotoFont;
import java.awt.BorderLayout;
import java.awt.FlowLayout;
import java.awt.event.ActionEvent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.swing.AbstractAction;
import javax.swing.Action;
import javax.swing.BorderFactory;
import javax.swing.DefaultComboBoxModel;
import javax.swing.DefaultListCellRenderer;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.border.Border;
import javax.swing.event.DocumentEvent;
import javax.swing.event.DocumentListener;
import javax.swing.text.DefaultCaret;
import javax.swing.text.JTextComponent;

/** The window's theme and small parts. Swing would read a user's text as markup, so it goes through these. */
final class Look {
    private Look() {}

    static void install() {
        FlatRobotoFont.installLazy();
        FlatLaf.setPreferredFontFamily(FlatRobotoFont.FAMILY);
        FlatLaf.setGlobalExtraDefaults(Map.of("@accentColor", "#0072B2"));
        FlatLightLaf.setup();
    }

    static <T extends JComponent> T plain(T component) {
        component.putClientProperty("html.disable", true);
        return component;
    }

    static JLabel label(String text) {
        JLabel label = plain(new JLabel());
        label.setText(text);
        return label;
    }

    /** Wrapping text that can be selected. {@code style} is FlatLaf's: "font: bold +3". */
    static JTextArea prose(String text, String style) {
        JTextArea area = new JTextArea();
        ((DefaultCaret) area.getCaret()).setUpdatePolicy(DefaultCaret.NEVER_UPDATE);
        area.setText(text);
        area.setEditable(false);
        area.setLineWrap(true);
        area.setWrapStyleWord(true);
        area.setOpaque(false);
        area.setBorder(padding(3, 0));
        area.putClientProperty(FlatClientProperties.STYLE, style);
        return area;
    }

    static JComboBox<String> choice(List<String> items) {
        JComboBox<String> box = new JComboBox<>();
        box.setRenderer(plain(new DefaultListCellRenderer()));
        box.setPrototypeDisplayValue("a value");
        box.setModel(new DefaultComboBoxModel<>(items.toArray(String[]::new)));
        box.setMaximumRowCount(16);
        return box;
    }

    static Action action(String name, Runnable run) {
        return new AbstractAction(name) {
            private static final long serialVersionUID = 1L;

            @Override
            public void actionPerformed(ActionEvent event) {
                run.run();
            }
        };
    }

    static void onEdit(JTextComponent editor, Runnable run) {
        editor.getDocument().addDocumentListener(new DocumentListener() {
            @Override
            public void insertUpdate(DocumentEvent event) {
                run.run();
            }

            @Override
            public void removeUpdate(DocumentEvent event) {
                run.run();
            }

            @Override
            public void changedUpdate(DocumentEvent event) {}
        });
    }

    static Border padding(int vertical, int horizontal) {
        return BorderFactory.createEmptyBorder(vertical, horizontal, vertical, horizontal);
    }

    /** A row of parts, the first of which takes the spare width. */
    static JPanel row(JComponent wide, JComponent... rest) {
        JPanel others = new JPanel(new FlowLayout(FlowLayout.RIGHT, 6, 0));
        others.setOpaque(false);
        Arrays.stream(rest).forEach(others::add);
        JPanel row = new JPanel(new BorderLayout());
        row.add(wide);
        row.add(others, BorderLayout.EAST);
        row.setBorder(padding(6, 12));
        return row;
    }
}
