package io.fabrictwin.exec.desktop;

import io.fabrictwin.exec.output.FileNames;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Publisher;
import io.fabrictwin.reports.ChangeReport;
import io.fabrictwin.reports.Report;
import io.fabrictwin.reports.chart.Figure;
import io.fabrictwin.reports.document.Document;
import io.fabrictwin.reports.document.Images;
import io.fabrictwin.reports.document.ReportFiles;
import java.awt.Image;
import java.awt.Toolkit;
import java.awt.datatransfer.DataFlavor;
import java.awt.datatransfer.Transferable;
import java.awt.datatransfer.UnsupportedFlavorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import javax.swing.SwingUtilities;

/** Takes charts and the report out of the window. Edits do not cancel an export, and closing waits for it. */
final class Exports {
    private final Dialogs dialogs;
    private final Tasks tasks;
    private CompletableFuture<?> pending = CompletableFuture.completedFuture(null);

    Exports(Dialogs dialogs, Tasks tasks) {
        this.dialogs = dialogs;
        this.tasks = tasks;
    }

    void chart(Figure figure) {
        dialogs.target("Export the chart", figure.name(), "png", "svg")
                .ifPresent(file -> write(
                        file,
                        () -> Replacement.write(file, draft -> {
                            if (file.toString().toLowerCase(Locale.ROOT).endsWith(".svg")) {
                                Files.writeString(draft, Images.svg(figure));
                            } else {
                                Files.write(draft, Images.png(figure));
                            }
                        })));
    }

    void copy(Figure figure) {
        Image image = Images.picture(figure, 2);
        Toolkit.getDefaultToolkit()
                .getSystemClipboard()
                .setContents(
                        new Transferable() {
                            @Override
                            public DataFlavor[] getTransferDataFlavors() {
                                return new DataFlavor[] {DataFlavor.imageFlavor};
                            }

                            @Override
                            public boolean isDataFlavorSupported(DataFlavor flavor) {
                                return flavor.equals(DataFlavor.imageFlavor);
                            }

                            @Override
                            public Object getTransferData(DataFlavor flavor) throws UnsupportedFlavorException {
                                if (!isDataFlavorSupported(flavor)) {
                                    throw new UnsupportedFlavorException(flavor);
                                }
                                return image;
                            }
                        },
                        null);
        tasks.say("Copied “" + figure.title() + "”.");
    }

    /** What {@code simulate} writes, with the PDF and the study's text as it was run. */
    void report(Evaluation shown) {
        dialogs.folder(
                        "Export the report to a folder",
                        FileNames.safe(shown.study().name()) + "-report")
                .ifPresent(folder -> write(folder, () -> {
                    Path study = folder.resolve("study.yaml");
                    Evaluation exported = shown.reproducedFrom(study);
                    Report report = exported.report();
                    Publisher.publish(exported.mainRun(), report, OutputFolder.forResults(folder, false), staging -> {
                        Files.writeString(
                                staging.resolve(study.getFileName()),
                                Draft.relocated(
                                        shown.input().text(), shown.input().file(), study));
                        Publisher.attachments(shown.study().points(), staging);
                        report.writePdf(staging);
                    });
                }));
    }

    /** What {@code compare} writes, with the PDF. */
    void comparison(ChangeReport report) {
        dialogs.folder("Export the comparison to a folder", "comparison")
                .ifPresent(folder ->
                        write(folder, () -> OutputFolder.forReport(folder).write(staging -> {
                            Document document = report.document();
                            report.writeTables(staging);
                            ReportFiles.write(document, staging);
                            ReportFiles.writePdf(document, staging);
                        })));
    }

    /** Runs {@code then} once everything is written. */
    void finish(Runnable then) {
        pending = pending.thenRun(then);
    }

    private void write(Path path, Runnable writing) {
        tasks.say("Writing " + path + "…");
        pending = pending.thenRunAsync(writing).handle((done, failure) -> {
            SwingUtilities.invokeLater(() -> {
                tasks.say(failure == null ? "Wrote " + path : " ");
                if (failure != null) {
                    dialogs.tell(ErrorText.message(Objects.requireNonNullElse(failure.getCause(), failure)));
                }
            });
            return path;
        });
    }
}
