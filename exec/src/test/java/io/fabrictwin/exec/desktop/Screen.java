package io.fabrictwin.exec.desktop;

import java.awt.Component;
import java.awt.Container;
import java.awt.Window;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.swing.AbstractButton;
import javax.swing.JComponent;
import javax.swing.JFileChooser;
import javax.swing.JLabel;
import javax.swing.JMenu;
import javax.swing.JOptionPane;
import javax.swing.JTabbedPane;
import javax.swing.JTextArea;
import javax.swing.SwingUtilities;
import javax.swing.text.JTextComponent;

/** Works the open windows as a user does. Each step waits for its part, so a slow machine only makes it slower. */
final class Screen {
    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(2);

    private Screen() {}

    static <T extends Component> T find(Class<T> type, Predicate<T> wanted, String what) {
        return await(what, () -> parts().filter(type::isInstance)
                .map(type::cast)
                .filter(wanted)
                .findFirst());
    }

    static <T extends Component> T named(Class<T> type, String name) {
        return find(type, part -> name.equals(part.getName()), name);
    }

    /** A button or a menu's item, by its text or its name. */
    static void click(String text) {
        AbstractButton button = find(
                AbstractButton.class,
                each -> each.isEnabled() && (text.equals(each.getText()) || text.equals(each.getName())),
                text);
        SwingUtilities.invokeLater(button::doClick);
    }

    /** Answers a question once it is asked, and waits until it is gone. */
    static void answer(String question, String answer) {
        JOptionPane pane = find(
                JOptionPane.class,
                each -> ((JTextArea) each.getMessage()).getText().contains(question),
                question);
        SwingUtilities.invokeLater(() -> pane.setValue(answer));
        await("the question to close", () -> Optional.of(pane).filter(each -> !each.isShowing()));
    }

    static void choose(Path file) {
        JFileChooser chooser = find(JFileChooser.class, each -> true, "a file chooser");
        SwingUtilities.invokeLater(() -> {
            chooser.setSelectedFiles(new File[] {file.toFile()});
            chooser.approveSelection();
        });
        await("the chooser to close", () -> Optional.of(chooser).filter(each -> !each.isShowing()));
    }

    static void type(String name, String text) {
        JTextComponent field = named(JTextComponent.class, name);
        ask(() -> {
            field.setText(text);
            return text;
        });
    }

    static void tab(String title) {
        JTabbedPane tabs = find(JTabbedPane.class, each -> each.indexOfTab(title) >= 0, title);
        ask(() -> {
            tabs.setSelectedIndex(tabs.indexOfTab(title));
            return title;
        });
    }

    /** Waits until the named part's text holds the words, and returns all of it. */
    static String reads(String name, String words) {
        return await(name + " to read “" + words + "”", () -> parts().filter(part -> name.equals(part.getName()))
                .map(Screen::text)
                .filter(text -> text.contains(words))
                .findFirst());
    }

    /** Every label that Swing would draw as markup. */
    static List<String> markup() {
        return ask(() -> parts().filter(
                        part -> part instanceof JComponent shown && shown.getClientProperty("html") != null)
                .map(Screen::text)
                .toList());
    }

    static <T> T await(String what, Callable<Optional<T>> look) {
        long end = System.nanoTime() + PATIENCE_NANOS;
        while (System.nanoTime() < end) {
            Optional<T> found = ask(look);
            if (found.isPresent()) {
                return found.get();
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(40));
        }
        throw new AssertionError("waited in vain for " + what + "; the window reads "
                + ask(() -> parts().filter(part -> part.getName() != null)
                        .map(part -> part.getName() + "=" + text(part))
                        .toList()));
    }

    static <T> T ask(Callable<T> onSwingsThread) {
        FutureTask<T> task = new FutureTask<>(onSwingsThread);
        SwingUtilities.invokeLater(task);
        try {
            return task.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String text(Component part) {
        return part instanceof JTextComponent area
                ? area.getText()
                : part instanceof JLabel label ? String.valueOf(label.getText()) : "";
    }

    private static Stream<Component> parts() {
        return Arrays.stream(Window.getWindows()).filter(Window::isShowing).flatMap(Screen::within);
    }

    private static Stream<Component> within(Component part) {
        Component[] inner = part instanceof JMenu menu
                ? menu.getMenuComponents()
                : part instanceof Container box ? box.getComponents() : new Component[0];
        return Stream.concat(Stream.of(part), Arrays.stream(inner).flatMap(Screen::within));
    }
}
