package io.fabrictwin.exec.desktop;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.swing.JFileChooser;
import javax.swing.JFrame;
import javax.swing.JOptionPane;
import javax.swing.JTextArea;
import javax.swing.filechooser.FileNameExtensionFilter;

/** The window's questions. */
final class Dialogs {
    private final JFrame frame;
    private Path folder = Path.of("").toAbsolutePath();

    Dialogs(JFrame frame) {
        this.frame = frame;
    }

    /** The answer's index, or -1 if the dialog was closed. */
    int ask(String question, String... answers) {
        JTextArea text = Look.prose(question, "");
        text.setColumns(42);
        text.setSize(text.getPreferredSize().width, 1);
        return JOptionPane.showOptionDialog(
                frame,
                text,
                "fabric-twin",
                JOptionPane.DEFAULT_OPTION,
                JOptionPane.PLAIN_MESSAGE,
                null,
                answers,
                answers[0]);
    }

    void tell(String message) {
        ask(message, "OK");
    }

    Optional<Path> study() {
        JFileChooser chooser = chooser("Open a study");
        chooser.setFileFilter(new FileNameExtensionFilter("Studies", "yaml", "yml", "json"));
        return chosen(chooser, chooser.showOpenDialog(frame));
    }

    List<Path> measurements() {
        JFileChooser chooser = chooser("Load measured tables or benchmark logs");
        chooser.setMultiSelectionEnabled(true);
        return chosen(chooser, chooser.showOpenDialog(frame)).isEmpty()
                ? List.of()
                : Arrays.stream(chooser.getSelectedFiles()).map(File::toPath).toList();
    }

    /** A log, a table or a results folder. */
    Optional<Path> run(String title) {
        JFileChooser chooser = chooser(title);
        chooser.setFileSelectionMode(JFileChooser.FILES_AND_DIRECTORIES);
        return chosen(chooser, chooser.showOpenDialog(frame));
    }

    Optional<Path> folder(String title, String name) {
        JFileChooser chooser = chooser(title);
        chooser.setSelectedFile(folder.resolve(name).toFile());
        chooser.setFileSelectionMode(JFileChooser.DIRECTORIES_ONLY);
        return chosen(chooser, chooser.showSaveDialog(frame));
    }

    /** A name without one of the endings gets the chosen one. An existing file is replaced only by consent. */
    Optional<Path> target(String title, String name, String... endings) {
        JFileChooser chooser = chooser(title);
        chooser.setAcceptAllFileFilterUsed(false);
        for (String ending : endings) {
            chooser.addChoosableFileFilter(new FileNameExtensionFilter(ending.toUpperCase(Locale.ROOT), ending));
        }
        chooser.setSelectedFile(folder.resolve(name).toFile());
        return chosen(chooser, chooser.showSaveDialog(frame))
                .map(file -> Arrays.stream(endings)
                                .anyMatch(ending ->
                                        file.toString().toLowerCase(Locale.ROOT).endsWith("." + ending))
                        ? file
                        : Path.of(file + "." + ((FileNameExtensionFilter) chooser.getFileFilter()).getExtensions()[0]))
                .filter(file -> !Files.exists(file) || ask(file + " exists. Replace it?", "Replace", "Cancel") == 0);
    }

    private JFileChooser chooser(String title) {
        JFileChooser chooser = new JFileChooser(folder.toFile());
        chooser.setDialogTitle(title);
        return chooser;
    }

    private Optional<Path> chosen(JFileChooser chooser, int answer) {
        if (answer != JFileChooser.APPROVE_OPTION) {
            return Optional.empty();
        }
        folder = chooser.getCurrentDirectory().toPath();
        return Optional.ofNullable(chooser.getSelectedFile()).map(File::toPath);
    }
}
