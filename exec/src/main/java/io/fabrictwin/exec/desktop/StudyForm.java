package io.fabrictwin.exec.desktop;

import com.formdev.flatlaf.FlatClientProperties;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.reports.chart.Palette;
import java.awt.BorderLayout;
import java.awt.Dimension;
import java.awt.event.FocusAdapter;
import java.awt.event.FocusEvent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.JTextField;

/** The study as fields. The text stays the one truth: each field edits it, and is filled from it. */
final class StudyForm {
    private static final int LABEL_WIDTH = 200;

    private record Row(Field field, JPanel panel, JComponent box, JTextField input, JTextArea message) {}

    private final Supplier<String> text;
    private final Consumer<String> edit;
    private final JPanel panel = new JPanel(new BorderLayout());
    private final JTextField filter = new JTextField();
    private final Stack stack = new Stack();
    private final Map<Field, Row> rows = new LinkedHashMap<>();
    private final Map<String, JComponent> headings = new HashMap<>();
    private boolean filling;

    /** The text as a field last left it. Any other comes from elsewhere, such as an undo. */
    private String committed = "";

    StudyForm(Supplier<String> text, Consumer<String> edit) {
        this.text = text;
        this.edit = edit;
        filter.putClientProperty(FlatClientProperties.PLACEHOLDER_TEXT, "Find a parameter");
        filter.putClientProperty(FlatClientProperties.TEXT_FIELD_SHOW_CLEAR_BUTTON, true);
        Look.onEdit(filter, this::applyFilter);
        panel.add(Look.row(filter), BorderLayout.NORTH);
        panel.add(stack.scrolling());
    }

    JComponent component() {
        return panel;
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    /** Rows that stay are left in place, so that typing in one goes on undisturbed. */
    void show(List<Field> fields) {
        rows.keySet().retainAll(new HashSet<>(fields));
        headings.keySet().retainAll(fields.stream().map(Field::group).collect(Collectors.toSet()));
        Set<JComponent> parts = new LinkedHashSet<>();
        for (Field field : fields) {
            Row row = rows.computeIfAbsent(field, this::row);
            parts.add(headings.computeIfAbsent(
                    field.group(), group -> Look.prose(group, "font: bold +1; border: 10,0,3,0")));
            parts.add(row.panel());
            parts.add(row.message());
        }
        Arrays.stream(stack.getComponents())
                .filter(part -> !parts.contains(part))
                .forEach(stack::remove);
        int index = 0;
        for (JComponent part : parts) {
            if (part.getParent() == stack) {
                stack.setComponentZOrder(part, index++);
            } else {
                stack.add(part, index++);
            }
        }
        applyFilter();
    }

    /** Fills the fields from the text, and puts each problem under the field that it is about. */
    void refresh(List<Problem> problems, boolean errors) {
        YamlText yaml;
        try {
            yaml = new YamlText(text.get());
        } catch (BadInputException notYaml) {
            return;
        }
        filling = true;
        for (Row row : rows.values()) {
            Optional<Node> value = row.field().value(yaml);
            String written = value.map(Node::text).orElse("");
            boolean typing = row.input().isFocusOwner()
                    && (yaml.text().equals(committed) || row.input().getText().isBlank());
            if (!typing && !row.input().getText().equals(written)) {
                row.input().setText(written);
                row.input().setCaretPosition(0);
            }
            int line = value.map(node -> node.origin().line()).orElse(-1);
            boolean alone = yaml.leaves().values().stream()
                            .filter(node -> node.origin().line() == line)
                            .count()
                    == 1;
            String key = row.field().label();
            say(
                    row,
                    problems.stream()
                            .filter(problem -> problem.line() == line
                                    && (alone || problem.message().contains(key)))
                            .map(Problem::message)
                            .collect(Collectors.joining("\n")),
                    errors);
        }
        filling = false;
        applyFilter();
    }

    private Row row(Field field) {
        JComponent box = new JTextField();
        JTextField input = (JTextField) box;
        if (!field.choices().isEmpty()) {
            JComboBox<String> choice = Look.choice(field.choices());
            choice.setEditable(true);
            choice.setSelectedItem("");
            input = (JTextField) choice.getEditor().getEditorComponent();
            box = choice;
        }
        box.putClientProperty(FlatClientProperties.PLACEHOLDER_TEXT, field.fallback());
        input.setName(field.path());
        JLabel label = Look.label(field.label());
        label.setLabelFor(box);
        label.setPreferredSize(new Dimension(LABEL_WIDTH, 1));
        label.setToolTipText(field.help());
        input.setToolTipText(field.help());
        JPanel line = new JPanel(new BorderLayout(6, 0));
        line.setOpaque(false);
        line.setBorder(Look.padding(2, 0));
        line.add(label, BorderLayout.WEST);
        line.add(box);
        Row row = new Row(field, line, box, input, Look.prose("", ""));
        row.message().setName("problem " + field.path());
        // A field is often empty in passing, which must not take its line out of the text.
        Look.onEdit(input, () -> commit(row, false));
        input.addActionListener(event -> commit(row, true));
        input.addFocusListener(new FocusAdapter() {
            @Override
            public void focusLost(FocusEvent event) {
                if (row.input().getText().isBlank() && row.panel().isShowing() && !event.isTemporary()) {
                    commit(row, true);
                }
            }
        });
        return row;
    }

    private void commit(Row row, boolean evenEmpty) {
        String typed = row.input().getText().strip();
        if (filling || (typed.isEmpty() && !evenEmpty)) {
            return;
        }
        try {
            committed = row.field().set(new YamlText(text.get()), typed).text();
            edit.accept(committed);
        } catch (BadInputException e) {
            say(row, String.valueOf(e.getMessage()), true);
            applyFilter();
        }
    }

    private static void say(Row row, String message, boolean error) {
        row.message().setText(message);
        row.message().setForeground(error ? Palette.ALERT : Palette.MUTED);
        String outline = error ? FlatClientProperties.OUTLINE_ERROR : FlatClientProperties.OUTLINE_WARNING;
        row.box().putClientProperty(FlatClientProperties.OUTLINE, message.isEmpty() ? null : outline);
    }

    private void applyFilter() {
        String wanted = filter.getText().strip().toLowerCase(Locale.ROOT);
        Set<String> groups = new HashSet<>();
        for (Row row : rows.values()) {
            boolean shown = row.field().path().toLowerCase(Locale.ROOT).contains(wanted);
            row.panel().setVisible(shown);
            row.message().setVisible(shown && !row.message().getText().isEmpty());
            if (shown) {
                groups.add(row.field().group());
            }
        }
        headings.forEach((group, heading) -> heading.setVisible(groups.contains(group)));
        stack.revalidate();
        stack.repaint();
    }
}
