package io.fabrictwin.exec.desktop;

import io.fabrictwin.reports.Report;
import io.fabrictwin.reports.chart.Palette;
import io.fabrictwin.reports.document.Content;
import io.fabrictwin.reports.document.Section;
import java.awt.BorderLayout;
import java.awt.Dimension;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.swing.BorderFactory;
import javax.swing.DefaultComboBoxModel;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JPanel;
import javax.swing.JTabbedPane;
import javax.swing.JTextArea;
import org.jspecify.annotations.Nullable;

/** The conclusion, and the report's sections in tabs. */
final class ResultsPane {
    private static final String SIDE_BY_SIDE = "The arms side by side";

    private static final String COMPARISON = "Two runs";

    private final BlockViews views;
    private final JPanel panel = new JPanel(new BorderLayout());
    private final JTextArea headline = Look.prose("", "font: bold +3");
    private final JTextArea second = Look.prose("", "");
    private final JTabbedPane tabs = new JTabbedPane();
    private final Stack charts = new Stack();
    private final Stack verdicts = new Stack();
    private final Stack hardware = new Stack();
    private final Stack details = new Stack();
    private final JComboBox<String> point = Look.choice(List.of(SIDE_BY_SIDE));
    private final CounterexamplePane counterexample;
    private Map<String, Supplier<List<Section>>> points = Map.of();
    private @Nullable Report report;

    ResultsPane(Exports exports, JComponent comparison) {
        views = new BlockViews(exports);
        counterexample = new CounterexamplePane(views);
        headline.setName("headline");
        Stack top = new Stack();
        top.add(headline);
        top.add(second);
        top.setBorder(BorderFactory.createCompoundBorder(
                BorderFactory.createMatteBorder(0, 4, 0, 0, Palette.BLUE), Look.padding(8, 12)));
        JPanel path = new JPanel(new BorderLayout());
        path.add(Look.row(point), BorderLayout.NORTH);
        path.add(hardware.scrolling());
        point.setName("point");
        point.addActionListener(event -> showHardware());
        tabs.setName("results");
        tabs.addTab("Charts", charts.scrolling());
        tabs.addTab("Data path", path);
        tabs.addTab("Verdicts", verdicts.scrolling());
        tabs.addTab("Counterexample", counterexample.component());
        tabs.addTab("Details", details.scrolling());
        tabs.addTab(COMPARISON, comparison);
        panel.add(top, BorderLayout.NORTH);
        panel.add(tabs);
        panel.setMinimumSize(new Dimension(420, 200));
    }

    JComponent component() {
        return panel;
    }

    void clear() {
        report = null;
        headline.setText("No results yet.");
        second.setText("");
        Stream.of(charts, verdicts, hardware, details).forEach(stack -> stack.replace(List.of()));
        point.setModel(new DefaultComboBoxModel<>(new String[] {SIDE_BY_SIDE}));
        counterexample.show(List.of());
    }

    /** Greys the conclusion while it belongs to an earlier text of the study. */
    void setStale(boolean stale) {
        headline.setForeground(stale ? Palette.tint(Palette.MUTED, 0.6) : Palette.INK);
        second.setForeground(headline.getForeground());
    }

    void show(Report shown) {
        report = shown;
        List<String> conclusion = shown.document().conclusion();
        headline.setText(conclusion.get(0));
        second.setText(conclusion.size() > 1 ? conclusion.get(1) : "");
        charts.replace(views.of(sections(shown, Section.Topic.CHARTS)));
        verdicts.replace(views.of(sections(shown, Section.Topic.VERDICTS)));
        List<Section> rest = new ArrayList<>(sections(shown, Section.Topic.SETUP));
        rest.add(0, new Section(Section.Topic.SETUP, "Conclusions", List.of(new Content.Bullets(conclusion))));
        details.replace(views.of(rest));
        String chosen = String.valueOf(point.getSelectedItem());
        points = shown.hardwareByPoint();
        point.setModel(new DefaultComboBoxModel<>(
                Stream.concat(Stream.of(SIDE_BY_SIDE), points.keySet().stream()).toArray(String[]::new)));
        point.setSelectedItem(points.containsKey(chosen) ? chosen : SIDE_BY_SIDE);
        counterexample.show(shown.findings());
    }

    /** After a check: the first counterexample, or else the proofs. */
    void revealVerdicts() {
        tabs.setSelectedIndex(
                tabs.indexOfTab(report == null || report.findings().isEmpty() ? "Verdicts" : "Counterexample"));
    }

    void revealComparison() {
        tabs.setSelectedIndex(tabs.indexOfTab(COMPARISON));
    }

    private void showHardware() {
        if (report != null) {
            Supplier<List<Section>> one = points.get(String.valueOf(point.getSelectedItem()));
            hardware.replace(views.of(one == null ? sections(report, Section.Topic.HARDWARE) : one.get()));
        }
    }

    private static List<Section> sections(Report report, Section.Topic topic) {
        return report.document().sections().stream()
                .filter(section -> section.topic() == topic)
                .toList();
    }
}
