package io.fabrictwin.exec.desktop;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.TextFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import javax.swing.SwingUtilities;

/** Opens and saves the study, and asks before any edit would be lost. */
final class StudyFiles {
    private final StudyPane editor;
    private final Dialogs dialogs;
    private final Tasks tasks;
    private final ExecutorService keeper = Executors.newSingleThreadExecutor();
    private Draft draft;

    StudyFiles(Draft first, StudyPane editor, Dialogs dialogs, Tasks tasks) {
        draft = first;
        this.editor = editor;
        this.dialogs = dialogs;
        this.tasks = tasks;
    }

    /** The shipped examples, the programs last. */
    static List<Path> examples() {
        Path folder = Path.of(System.getProperty("twin.home", "."), "examples");
        return Stream.of(folder, folder.resolve("programs"))
                .flatMap(each -> Stream.ofNullable(each.toFile().listFiles())
                        .flatMap(Arrays::stream)
                        .map(File::toPath)
                        .sorted())
                .filter(file -> file.toString().endsWith(".yaml"))
                .toList();
    }

    static Draft example(Path file) {
        return Draft.template(file, TextFiles.read(file, Limits.YAML_BYTES));
    }

    Draft draft() {
        return draft;
    }

    boolean isEdited() {
        return !editor.text().equals(draft.text());
    }

    void load(Draft next) {
        Optional<String> recovered = next.recovered();
        draft = next;
        editor.load(next.text());
        if (recovered.isPresent()) {
            String question = next.file().getFileName() + " has edits that were never saved.";
            if (dialogs.ask(question, "Restore them", "Discard them") == 1) {
                keeper.execute(next::forget);
            } else {
                editor.edit(recovered.get());
            }
        }
    }

    /** Keeps the edits where the next window finds them, should this one be killed. */
    void remember() {
        Draft of = draft;
        String text = editor.text();
        keeper.execute(() -> {
            try {
                of.remember(text);
            } catch (HostException e) {
                SwingUtilities.invokeLater(
                        () -> tasks.say("Unsaved edits would not survive a crash: " + e.getMessage()));
            }
        });
    }

    /** Whether the study may be left: it is saved, or the user gave up the edits. */
    boolean release() {
        if (!isEdited()) {
            return true;
        }
        int answer =
                dialogs.ask("Save the changes to " + draft.file().getFileName() + "?", "Save", "Discard", "Cancel");
        if (answer == 1) {
            keeper.execute(draft::forget);
        }
        return answer == 1 || (answer == 0 && save());
    }

    boolean save() {
        if (draft.isTemplate()) {
            return saveAs();
        }
        int answer = draft.changedOnDisk()
                ? dialogs.ask(
                        draft.file() + " was changed by another program since it was opened.",
                        "Save under another name",
                        "Overwrite",
                        "Cancel")
                : 1;
        return answer == 0 ? saveAs() : answer == 1 && saveTo(draft.file());
    }

    boolean saveAs() {
        return dialogs.target("Save the study", String.valueOf(draft.file().getFileName()), "yaml", "yml")
                .map(this::saveTo)
                .orElse(false);
    }

    /** Runs {@code then} once the copy of unsaved edits is up to date. */
    void close(Runnable then) {
        keeper.execute(then);
        keeper.shutdown();
    }

    private boolean saveTo(Path file) {
        try {
            Draft old = draft;
            draft = old.save(editor.text(), file);
            keeper.execute(old::forget);
            editor.edit(draft.text());
            tasks.say("Saved " + file);
            return true;
        } catch (BadInputException | HostException e) {
            dialogs.tell(ErrorText.message(e));
            return false;
        }
    }
}
