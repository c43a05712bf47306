package io.fabrictwin.exec.desktop;

import io.fabrictwin.exec.output.WholeFile;
import io.fabrictwin.exec.starter.Starter;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.workload.Workload;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** The study's file as it was opened or last saved, and a copy of unsaved edits that outlives a crash. */
final class Draft {
    private final Path file;
    private final boolean template;
    private final String stored;

    private Draft(Path file, boolean template, String stored) {
        this.file = file;
        this.template = template;
        this.stored = stored;
    }

    static Draft open(Path file) {
        return new Draft(file, false, TextFiles.read(file, Limits.YAML_BYTES));
    }

    /** An example or a starter, which is saved under a name of the user's. */
    static Draft template(Path file, String text) {
        return new Draft(file, true, text);
    }

    /** What {@code init} writes. The files that it names, such as a model's, are kept in the user's state folder. */
    static Draft starter(Workload workload) {
        Starter starter = new Starter(workload);
        Path file = stateFolder().resolve("starters").resolve(workload.kind() + ".yaml");
        starter.companions().forEach((name, text) -> WholeFile.write(file.resolveSibling(name), text));
        return template(file, starter.text());
    }

    Path file() {
        return file;
    }

    boolean isTemplate() {
        return template;
    }

    /** With the line ends that the editor uses. */
    String text() {
        return stored.replace("\r\n", "\n");
    }

    boolean changedOnDisk() {
        try {
            return Files.exists(file)
                    && !TextFiles.read(file, Limits.YAML_BYTES).equals(stored);
        } catch (BadInputException unreadable) {
            return true;
        }
    }

    /** Keeps the file's line ends, and its permissions and links. */
    Draft save(String text, Path target) {
        String moved = relocated(text, file, target);
        String written = stored.contains("\r\n") ? moved.replace("\n", "\r\n") : moved;
        Replacement.write(target, draft -> Files.writeString(draft, written));
        return new Draft(target, false, written);
    }

    /** The text of {@code file} as it must read at {@code target} to name the same models and profiles. */
    static String relocated(String text, Path file, Path target) {
        Path from = file.toAbsolutePath().normalize().resolveSibling("");
        Path to = target.toAbsolutePath().normalize().resolveSibling("");
        if (from.equals(to)) {
            return text;
        }
        try {
            YamlText yaml = new YamlText(text);
            for (Map.Entry<String, Node> leaf : Map.copyOf(yaml.leaves()).entrySet()) {
                Node value = leaf.getValue();
                Node moved = namesFile(leaf.getKey()) ? relocated(value, from, to) : value;
                yaml = moved.equals(value) ? yaml : yaml.with(leaf.getKey(), moved.text());
            }
            return yaml.text();
        } catch (BadInputException | InvalidPathException e) {
            // Unfinished text is saved as it is.
            return text;
        }
    }

    /** Edits that an earlier window never saved. */
    Optional<String> recovered() {
        return Optional.of(recoveryFile())
                .filter(Files::isRegularFile)
                .map(copy -> TextFiles.read(copy, Limits.YAML_BYTES))
                .filter(copy -> !copy.equals(text()));
    }

    void remember(String text) {
        if (text.equals(text())) {
            forget();
        } else {
            WholeFile.write(recoveryFile(), text);
        }
    }

    void forget() {
        recoveryFile().toFile().delete();
    }

    private static boolean namesFile(String path) {
        Catalog catalog = Catalog.builtIn();
        return catalog.names().stream()
                .filter(name -> catalog.declarations(name).get(0).type().shape() == ValueType.Shape.PATH)
                .anyMatch(name -> path.toLowerCase(Locale.ROOT).endsWith(name.substring(name.lastIndexOf('.'))));
    }

    private static Node relocated(Node value, Path from, Path to) {
        if (value instanceof Node.Sequence list) {
            return new Node.Sequence(
                    list.values().stream()
                            .map(each -> relocated(each, from, to))
                            .toList(),
                    list.origin());
        }
        Path named = Path.of(value.text());
        Path whole = from.resolve(named).normalize();
        return named.isAbsolute() || !Files.exists(whole)
                ? value
                : new Node.Scalar((whole.startsWith(to) ? to.relativize(whole) : whole).toString(), value.origin());
    }

    private Path recoveryFile() {
        UUID id = UUID.nameUUIDFromBytes(
                file.toAbsolutePath().normalize().toString().getBytes(StandardCharsets.UTF_8));
        return stateFolder().resolve("unsaved").resolve(id + ".yaml");
    }

    private static Path stateFolder() {
        String state = Objects.requireNonNullElse(System.getenv("XDG_STATE_HOME"), "");
        return (state.isEmpty() ? Path.of(System.getProperty("user.home"), ".local", "state") : Path.of(state))
                .resolve("fabric-twin");
    }
}
