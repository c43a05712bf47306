package io.fabrictwin.exec.desktop;

import io.fabrictwin.reports.chart.Palette;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Dimension;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JTabbedPane;
import javax.swing.JTextArea;
import javax.swing.text.BadLocationException;
import org.fife.ui.rsyntaxtextarea.RSyntaxTextArea;
import org.fife.ui.rsyntaxtextarea.SyntaxConstants;
import org.fife.ui.rtextarea.RTextScrollPane;

/** The study as a form and as YAML, with its errors and warnings in place. */
final class StudyPane {
    private static final int MOST_PROBLEMS = 4;

    private final JPanel panel = new JPanel(new BorderLayout());
    private final RSyntaxTextArea yaml = new RSyntaxTextArea();
    private final StudyForm form = new StudyForm(yaml::getText, this::edit);
    private final JTabbedPane tabs = new JTabbedPane();
    private final JTextArea problems = Look.prose("", "");
    private final Stack footer = new Stack();

    StudyPane(Runnable edited) {
        yaml.setName("yaml");
        yaml.setSyntaxEditingStyle(SyntaxConstants.SYNTAX_STYLE_YAML);
        yaml.setTabsEmulated(true);
        yaml.setTabSize(2);
        yaml.setLineWrap(true);
        yaml.setWrapStyleWord(true);
        yaml.setHighlightCurrentLine(false);
        yaml.setHyperlinksEnabled(false);
        Look.onEdit(yaml, edited);
        tabs.setName("study");
        tabs.addTab("Form", form.component());
        tabs.addTab("YAML", new RTextScrollPane(yaml));
        problems.setName("problems");
        footer.add(problems);
        panel.add(tabs);
        panel.add(footer, BorderLayout.SOUTH);
        panel.setMinimumSize(new Dimension(300, 200));
    }

    JComponent component() {
        return panel;
    }

    String text() {
        return yaml.getText();
    }

    /** Starts on another study. */
    void load(String text) {
        form.show(List.of());
        yaml.setText(text);
        yaml.setCaretPosition(0);
        yaml.discardAllEdits();
    }

    /** Replaces only what differs, as one step to undo. */
    void edit(String changed) {
        String old = text();
        int start = Arrays.mismatch(old.toCharArray(), changed.toCharArray());
        if (start < 0) {
            return;
        }
        int tail = 0;
        while (tail < Math.min(old.length(), changed.length()) - start
                && old.charAt(old.length() - 1 - tail) == changed.charAt(changed.length() - 1 - tail)) {
            tail++;
        }
        yaml.replaceRange(changed.substring(start, changed.length() - tail), start, old.length() - tail);
    }

    void undo() {
        yaml.undoLastAction();
    }

    void redo() {
        yaml.redoLastAction();
    }

    void accept(List<Field> fields, List<Problem> warnings) {
        form.show(fields);
        mark(warnings, false);
    }

    /** The form keeps its fields, so that the value can be mended where it was typed. */
    void refuse(Problem error) {
        mark(List.of(error), true);
        if (form.isEmpty()) {
            tabs.setSelectedIndex(tabs.indexOfTab("YAML"));
        }
    }

    private void mark(List<Problem> found, boolean errors) {
        form.refresh(found, errors);
        Color tint = errors ? Palette.tint(Palette.ALERT, 0.16) : new Color(0xFFF4D6);
        yaml.removeAllLineHighlights();
        for (Problem problem : found) {
            try {
                if (problem.line() > 0) {
                    yaml.addLineHighlight(Math.min(problem.line(), yaml.getLineCount()) - 1, tint);
                }
            } catch (BadLocationException e) {
                throw new IllegalStateException(e);
            }
        }
        problems.setText(
                found.stream().limit(MOST_PROBLEMS).map(Problem::located).collect(Collectors.joining("\n")));
        footer.setBackground(tint);
        footer.setVisible(!found.isEmpty());
        footer.revalidate();
    }
}
