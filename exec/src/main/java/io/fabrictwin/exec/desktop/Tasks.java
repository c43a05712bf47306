package io.fabrictwin.exec.desktop;

import io.fabrictwin.exec.sweep.Progress;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JProgressBar;
import javax.swing.SwingUtilities;
import org.jspecify.annotations.Nullable;

/** Runs one long task at a time off Swing's thread, and shows it in the status bar. A new one cancels the last. */
final class Tasks {
    /** What a task may tell the window. Nothing is delivered once the task is cancelled. */
    interface Link {
        Progress progress(String activity);

        void show(Runnable update);
    }

    private final JLabel status = Look.label(" ");
    private final JProgressBar bar = new JProgressBar();
    private final JButton cancel = new JButton(Look.action("Cancel", () -> stop("Cancelled.")));
    private final JPanel panel = Look.row(status, bar, cancel);
    private @Nullable Thread running;

    Tasks() {
        status.setName("status");
        stop(" ");
    }

    JComponent component() {
        return panel;
    }

    void say(String message) {
        status.setText(message);
    }

    /** {@code task} returns what the status bar says when it is done. */
    void start(String activity, Function<Link, String> task, Consumer<Throwable> failed) {
        stop(activity + "…");
        Thread thread = new Thread(
                () -> {
                    Link link = link(Thread.currentThread());
                    try {
                        String done = task.apply(link);
                        link.show(() -> stop(done));
                    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
                        link.show(() -> {
                            stop(" ");
                            failed.accept(e);
                        });
                    }
                },
                "desktop task");
        thread.setDaemon(true);
        running = thread;
        bar.setIndeterminate(true);
        bar.setVisible(true);
        cancel.setEnabled(true);
        thread.start();
    }

    void stop(String message) {
        if (running != null) {
            running.interrupt();
            running = null;
        }
        bar.setIndeterminate(false);
        bar.setVisible(false);
        cancel.setEnabled(false);
        say(message);
    }

    private Link link(Thread thread) {
        return new Link() {
            @Override
            public Progress progress(String activity) {
                show(() -> say(activity + "…"));
                return new Progress() {
                    @Override
                    public void update(int done, int total) {
                        update(done, total, done / (double) total);
                    }

                    @Override
                    public void update(int done, int total, double share) {
                        show(() -> {
                            say(activity + ": " + done + " of " + total + " points");
                            bar.setIndeterminate(done == total);
                            bar.setValue((int) (share * bar.getMaximum()));
                        });
                    }
                };
            }

            @Override
            public void show(Runnable update) {
                SwingUtilities.invokeLater(() -> {
                    if (thread.equals(running)) {
                        update.run();
                    }
                });
            }
        };
    }
}
