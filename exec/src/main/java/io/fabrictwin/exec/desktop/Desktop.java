package io.fabrictwin.exec.desktop;

import io.fabrictwin.exec.starter.Starter;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.workload.gin.GinPut;
import io.fabrictwin.reports.chart.Fonts;
import java.awt.AWTError;
import java.awt.GraphicsEnvironment;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import javax.swing.SwingUtilities;
import org.jspecify.annotations.Nullable;

/** Opens the window, and waits until it is closed. */
public final class Desktop {
    private static final String ELSEWHERE = "; without one, use simulate or check and open their report.html";

    private Desktop() {}

    /** With no file, it opens the first case's example. */
    public static void run(@Nullable Path file, List<String> assignments, List<String> arms)
            throws InterruptedException {
        Draft first = file == null ? welcome() : Draft.open(file);
        requireDisplay();
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        SwingUtilities.invokeLater(() -> {
            try {
                Look.install();
                new MainWindow(first, assignments, arms, () -> closed.complete(true)).show();
            } catch (RuntimeException | LinkageError e) {
                closed.completeExceptionally(e);
            }
        });
        try {
            closed.get();
        } catch (ExecutionException e) {
            throw new HostException(
                    "the window cannot open: " + ErrorText.message(Objects.requireNonNullElse(e.getCause(), e)), e);
        }
    }

    private static Draft welcome() {
        return StudyFiles.examples().stream()
                .filter(example -> example.endsWith("gin-udma.yaml"))
                .findFirst()
                .map(StudyFiles::example)
                .orElseGet(() -> Draft.template(Path.of("study.yaml"), new Starter(new GinPut()).text()));
    }

    private static void requireDisplay() {
        String display = Objects.requireNonNullElse(System.getenv("DISPLAY"), "");
        String wholeJava =
                "this Java cannot open a display; install a whole one (Debian, Ubuntu: apt install default-jre)";
        try {
            if (GraphicsEnvironment.isHeadless()) {
                throw new HostException(
                        display.isBlank()
                                ? "there is no display: DISPLAY is not set. Use a desktop, or ssh -X" + ELSEWHERE
                                : wholeJava);
            }
            GraphicsEnvironment.getLocalGraphicsEnvironment();
        } catch (AWTError e) {
            throw new HostException(
                    "there is no display at DISPLAY=" + display + ". Use a desktop, or ssh -X" + ELSEWHERE, e);
        } catch (LinkageError e) {
            throw new HostException(wholeJava, e);
        }
        if (!Fonts.areAvailable()) {
            throw new HostException(Fonts.MISSING);
        }
    }
}
