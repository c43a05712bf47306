package io.fabrictwin.exec.desktop;

import io.fabrictwin.model.result.Finding;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.chart.SequenceDiagram;
import io.fabrictwin.reports.section.Verdicts;
import io.fabrictwin.reports.text.Words;
import java.awt.BorderLayout;
import java.awt.Rectangle;
import java.util.List;
import javax.swing.DefaultComboBoxModel;
import javax.swing.JButton;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;

/** Steps through a finding, one event at a time. */
final class CounterexamplePane {
    private final BlockViews views;
    private final JPanel panel = new JPanel(new BorderLayout());
    private final JComboBox<String> which = Look.choice(List.of());
    private final JButton back = new JButton(Look.action("Previous step", () -> move(-1)));
    private final JButton next = new JButton(Look.action("Next step", () -> move(1)));
    private final JLabel position = Look.label("");
    private final Stack stack = new Stack();
    private List<Verdicts.Case> cases = List.of();
    private int step;

    CounterexamplePane(BlockViews views) {
        this.views = views;
        position.setName("step");
        which.addActionListener(event -> move(-step));
        panel.add(Look.row(which, position, back, next), BorderLayout.NORTH);
        panel.add(stack.scrolling());
    }

    JComponent component() {
        return panel;
    }

    void show(List<Verdicts.Case> found) {
        cases = found.stream().filter(each -> !each.finding().steps().isEmpty()).toList();
        which.setModel(new DefaultComboBoxModel<>(
                cases.stream().map(Verdicts.Case::title).toArray(String[]::new)));
        which.setEnabled(!cases.isEmpty());
        move(-step);
    }

    private void move(int by) {
        step += by;
        if (cases.isEmpty()) {
            back.setEnabled(false);
            next.setEnabled(false);
            position.setText("");
            stack.replace(
                    List.of(Look.prose("No hang or race has been found. Check tries every order of events.", "")));
            return;
        }
        Verdicts.Case shown = cases.get(which.getSelectedIndex());
        List<Finding.Step> steps = shown.finding().steps();
        back.setEnabled(step > 0);
        next.setEnabled(step + 1 < steps.size());
        position.setText("Step " + (step + 1) + " of " + steps.size());
        SequenceDiagram diagram = SequenceDiagram.at(steps, step);
        FigureView view = new FigureView(new Figure(
                "finding", shown.title(), Words.capitalised(shown.finding().summary()), diagram));
        stack.replace(List.of(view, views.buttons(shown.figure())));
        panel.validate();
        int foot = view.getHeight() - (int) (diagram.belowCurrent() * view.scale());
        view.scrollRectToVisible(step == 0 ? new Rectangle(0, 0, 1, 1) : new Rectangle(0, foot - 120, 1, 160));
    }
}
