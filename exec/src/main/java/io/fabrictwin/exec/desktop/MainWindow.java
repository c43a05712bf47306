package io.fabrictwin.exec.desktop;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.reports.chart.Palette;
import java.awt.BorderLayout;
import java.awt.GraphicsEnvironment;
import java.awt.Insets;
import java.awt.Rectangle;
import java.awt.Toolkit;
import java.awt.event.KeyEvent;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.swing.Action;
import javax.swing.BorderFactory;
import javax.swing.Box;
import javax.swing.JButton;
import javax.swing.JCheckBox;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JMenu;
import javax.swing.JMenuBar;
import javax.swing.JPanel;
import javax.swing.JSplitPane;
import javax.swing.JToolBar;
import javax.swing.KeyStroke;
import javax.swing.WindowConstants;

/** The frame: the study on the left, its results on the right, and the commands around them. */
final class MainWindow {
    private final JFrame frame = new JFrame();
    private final Dialogs dialogs = new Dialogs(frame);
    private final Tasks tasks = new Tasks();
    private final Exports exports = new Exports(dialogs, tasks);
    private final StudyPane editor = new StudyPane(this::edited);
    private final ComparisonPane comparison = new ComparisonPane(exports, dialogs, tasks, this::input);
    private final ResultsPane results = new ResultsPane(exports, comparison.component());
    private final Workbench bench = new Workbench(editor, results, tasks, dialogs, this::input, this::refresh);
    private final StudyFiles files;
    private final Runnable closed;

    private final Action open =
            command("Open…", KeyEvent.VK_O, () -> dialogs.study().ifPresent(file -> open(() -> Draft.open(file))));
    private final Action save = command("Save", KeyEvent.VK_S, () -> save(false));
    private final Action simulate = command("Simulate", KeyEvent.VK_R, bench::simulate);
    private final Action check = command("Check", KeyEvent.VK_K, bench::check);
    private final Action measure = command("Load measurements…", KeyEvent.VK_M, this::measure);
    private final Action unmeasure = Look.action("Clear measurements", () -> bench.measure(List.of()));
    private final Action pin = command("Pin baseline", KeyEvent.VK_B, bench::togglePin);
    private final Action compare = command("Compare runs…", KeyEvent.VK_D, this::compare);
    private final Action export = command("Export report…", KeyEvent.VK_E, this::export);
    private final JLabel overridden = Look.label("");
    private final JPanel overrides = Look.row(overridden, new JButton(Look.action("Drop", this::dropOverrides)));

    private List<String> assignments;
    private List<String> arms;
    private boolean loading;

    MainWindow(Draft first, List<String> assignments, List<String> arms, Runnable closed) {
        files = new StudyFiles(first, editor, dialogs, tasks);
        this.assignments = assignments;
        this.arms = arms;
        this.closed = closed;
    }

    void show() {
        JPanel left = new JPanel(new BorderLayout());
        left.add(overrides, BorderLayout.NORTH);
        left.add(editor.component());
        JSplitPane split = new JSplitPane(JSplitPane.HORIZONTAL_SPLIT, true, left, results.component());
        split.setDividerLocation(460);
        frame.setJMenuBar(menus());
        frame.add(toolBar(), BorderLayout.NORTH);
        frame.add(split);
        frame.add(tasks.component(), BorderLayout.SOUTH);
        frame.setDefaultCloseOperation(WindowConstants.DO_NOTHING_ON_CLOSE);
        frame.addWindowListener(new WindowAdapter() {
            @Override
            public void windowClosing(WindowEvent event) {
                quit();
            }
        });
        Rectangle screen = GraphicsEnvironment.getLocalGraphicsEnvironment().getMaximumWindowBounds();
        frame.setSize(Math.min(1440, screen.width), Math.min(900, screen.height));
        frame.setLocationRelativeTo(null);
        frame.setVisible(true);
        load(files.draft());
    }

    private JMenuBar menus() {
        JMenu examples = new JMenu("Open an example");
        JMenu programs = new JMenu("Programs");
        for (Path file : StudyFiles.examples()) {
            String name = String.valueOf(file.getFileName()).replaceFirst("\\.yaml$", "");
            (file.resolveSibling("").endsWith("programs") ? programs : examples)
                    .add(Look.action(name, () -> open(() -> StudyFiles.example(file))));
        }
        examples.setEnabled(examples.getItemCount() > 0);
        examples.add(programs);
        JMenu file = menu(
                "File",
                open,
                save,
                Look.action("Save as…", () -> save(true)),
                export,
                command("Quit", KeyEvent.VK_Q, this::quit));
        JMenu starters = new JMenu("New study");
        Catalog.builtIn()
                .workloads()
                .forEach(workload ->
                        starters.add(Look.action("New " + workload.kind(), () -> open(() -> Draft.starter(workload)))));
        file.insert(examples, 1);
        file.insert(starters, 0);
        JMenuBar bar = new JMenuBar();
        bar.add(file);
        bar.add(menu(
                "Edit", command("Undo", KeyEvent.VK_Z, editor::undo), command("Redo", KeyEvent.VK_Y, editor::redo)));
        bar.add(menu("Study", simulate, check, measure, unmeasure, pin, compare));
        return bar;
    }

    private JToolBar toolBar() {
        JToolBar bar = new JToolBar();
        bar.setBorder(BorderFactory.createCompoundBorder(
                BorderFactory.createMatteBorder(0, 0, 1, 0, Palette.GRID), Look.padding(3, 6)));
        for (List<Action> group : List.of(
                List.of(open, save), List.of(simulate, check, measure, pin), List.of(compare), List.of(export))) {
            for (Action action : group) {
                JButton button = new JButton(action);
                button.setMargin(new Insets(4, 10, 4, 10));
                bar.add(button);
            }
            bar.addSeparator();
        }
        JCheckBox follow = new JCheckBox("Simulate as I edit", true);
        follow.addActionListener(event -> bench.setFollowing(follow.isSelected()));
        bar.add(Box.createHorizontalGlue());
        bar.add(follow);
        return bar;
    }

    private static JMenu menu(String name, Action... actions) {
        JMenu menu = new JMenu(name);
        menu.setMnemonic(name.charAt(0));
        Arrays.stream(actions).forEach(menu::add);
        return menu;
    }

    private static Action command(String name, int key, Runnable run) {
        Action action = Look.action(name, run);
        action.putValue(
                Action.ACCELERATOR_KEY,
                KeyStroke.getKeyStroke(key, Toolkit.getDefaultToolkit().getMenuShortcutKeyMaskEx()));
        return action;
    }

    private Evaluation.Input input() {
        return new Evaluation.Input(editor.text(), files.draft().file(), assignments, arms);
    }

    private void edited() {
        if (!loading) {
            bench.edited();
            files.remember();
            refresh();
        }
    }

    private void refresh() {
        frame.setTitle(files.draft().file().getFileName() + (files.isEdited() ? " (edited)" : "") + " - fabric-twin");
        pin.putValue(Action.NAME, bench.isPinned() ? "Unpin baseline" : "Pin baseline");
        pin.setEnabled(
                bench.isPinned() || bench.shown().map(Evaluation::simulated).isPresent());
        export.setEnabled(bench.shown().isPresent());
        unmeasure.setEnabled(bench.hasMeasurements());
        overridden.setText(Stream.concat(
                        assignments.stream().map(each -> "--set " + each),
                        arms.stream().map(each -> "--arm " + each))
                .collect(Collectors.joining(" ")));
        overrides.setVisible(!overridden.getText().isEmpty());
    }

    private void open(Supplier<Draft> reader) {
        try {
            Draft next = reader.get();
            if (files.release()) {
                assignments = List.of();
                arms = List.of();
                // Saving the last study may have changed this very file.
                load(next.changedOnDisk() ? reader.get() : next);
            }
        } catch (BadInputException | HostException e) {
            dialogs.tell(ErrorText.message(e));
        }
    }

    private void load(Draft draft) {
        bench.close();
        loading = true;
        try {
            files.load(draft);
        } finally {
            loading = false;
        }
        bench.reset();
    }

    private void save(boolean underNewName) {
        if (underNewName ? files.saveAs() : files.save()) {
            refresh();
        }
    }

    private void measure() {
        List<Path> chosen = dialogs.measurements();
        if (!chosen.isEmpty()) {
            bench.measure(chosen);
        }
    }

    private void compare() {
        results.revealComparison();
        comparison.choose();
    }

    private void export() {
        bench.shown().ifPresent(exports::report);
    }

    private void dropOverrides() {
        assignments = List.of();
        arms = List.of();
        edited();
    }

    private void quit() {
        if (files.release()) {
            bench.close();
            frame.dispose();
            exports.finish(() -> files.close(closed));
        }
    }
}
