package io.fabrictwin.exec.output;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A command's {@code --out}. Files are written in a hidden folder inside it and renamed into place under a lock, so a
 * full disk, Ctrl-C or a second run leaves nothing half written. Results that differ from the new ones move to
 * {@code earlier/N}. Measurements, and files that the twin did not write, stay where they are.
 */
public final class OutputFolder {
    /** Fills the staging folder. */
    @FunctionalInterface
    public interface Contents {
        void writeTo(Path staging) throws IOException;
    }

    private static final Path RESULTS = Path.of("results.csv");
    /** Held while renaming: the exit waits for it, and a file lock does not keep apart one process's threads. */
    private static final Object RENAMING = new Object();

    private final Path path;
    private final boolean measured;
    private boolean drawing = true;
    private @Nullable Path earlier;

    private OutputFolder(Path path, boolean measured) {
        this.path = path;
        this.measured = measured;
        Path existing = path.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
            throw new BadInputException(
                    "--out " + path + ": " + existing + " is not a folder that you can write to; choose another");
        }
    }

    /** Refuses at once a folder whose results.csv must not be replaced. */
    public static OutputFolder forResults(Path path, boolean measured) {
        OutputFolder folder = new OutputFolder(path, measured);
        try {
            folder.requireReplaceable(Manifest.read(path));
        } catch (IOException e) {
            throw cannotWrite(path, e);
        }
        return folder;
    }

    public static OutputFolder forReport(Path path) {
        return new OutputFolder(path, false);
    }

    /** Whether the folder has no results.csv, or one that may be replaced. */
    public static boolean takesResults(Path path) {
        try {
            return takesResults(path, Manifest.read(path));
        } catch (IOException e) {
            throw cannotWrite(path, e);
        }
    }

    private static boolean takesResults(Path path, Manifest old) {
        return !Files.exists(path.resolve(RESULTS))
                || (!old.measured() && old.checksums().containsKey(RESULTS));
    }

    public static HostException cannotWrite(Path path, IOException e) {
        String cause = e instanceof FileSystemException failure && failure.getReason() == null
                ? e.getClass().getSimpleName() + ": " + e.getMessage()
                : e.getMessage();
        return new HostException(
                "cannot write to " + path + " (" + cause
                        + "); earlier results are intact. Free some space, or choose another --out",
                e);
    }

    public OutputFolder drawing(boolean wanted) {
        drawing = wanted;
        return this;
    }

    /** Whether a report and its charts belong here. */
    public boolean isDrawing() {
        return drawing;
    }

    public Path path() {
        return path;
    }

    /** Where {@link #write} moved the results that it replaced. */
    public Optional<Path> earlier() {
        return Optional.ofNullable(earlier);
    }

    private void requireReplaceable(Manifest old) {
        if (!takesResults(path, old)) {
            throw new BadInputException(path.resolve(RESULTS)
                    + (old.measured()
                            ? " holds measured results, which are never overwritten"
                            : " was not written here by the twin, so it stays")
                    + "; choose another --out");
        }
    }

    public void write(Contents contents) {
        try {
            Path staging = Files.createTempDirectory(Files.createDirectories(path), ".twin-staging-");
            Thread cleaner = new Thread(() -> remove(staging));
            Runtime.getRuntime().addShutdownHook(cleaner);
            try {
                contents.writeTo(staging);
                commit(staging, Manifest.of(staging, measured));
            } finally {
                remove(staging);
                unhook(cleaner);
            }
        } catch (IOException e) {
            throw cannotWrite(path, e);
        } catch (UncheckedIOException e) {
            throw cannotWrite(path, Objects.requireNonNull(e.getCause()));
        }
    }

    private void commit(Path staging, Manifest fresh) throws IOException {
        synchronized (RENAMING) {
            try (FileChannel lock =
                    FileChannel.open(path.resolve(".twin-lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lock.lock();
                Manifest old = Manifest.read(path);
                boolean results = fresh.checksums().containsKey(RESULTS);
                if (results) {
                    requireReplaceable(old);
                }
                boolean replacesAll = results || supersedes(fresh, old);
                Set<Path> displaced =
                        new TreeSet<>(replacesAll ? old.checksums().keySet() : Set.of());
                fresh.checksums().keySet().stream()
                        .filter(file -> Files.exists(path.resolve(file), LinkOption.NOFOLLOW_LINKS))
                        .forEach(displaced::add);
                Map<Path, Long> listed = new TreeMap<>(replacesAll ? Map.of() : old.checksums());
                listed.putAll(fresh.checksums());
                new Manifest(measured || (!results && old.measured()), listed).write(staging);

                // All that needs space on the disk comes before the first rename.
                for (Path file : fresh.checksums().keySet()) {
                    Files.createDirectories(path.resolve(file).resolveSibling(""));
                }
                if (!repeats(displaced, old, fresh)) {
                    moveAside(displaced);
                }
                for (Path file : fresh.checksums().keySet()) {
                    Files.move(staging.resolve(file), path.resolve(file), StandardCopyOption.ATOMIC_MOVE);
                }
                Files.move(staging.resolve(Manifest.FILE), path.resolve(Manifest.FILE), StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    /** A second comparison in a folder of its own must not leave the first one's diagnosis or charts beside it. */
    private static boolean supersedes(Manifest fresh, Manifest old) {
        Set<Path> had = old.checksums().keySet();
        return !had.contains(RESULTS)
                && fresh.checksums().keySet().stream()
                        .anyMatch(file -> file.toString().endsWith(".csv") && had.contains(file));
    }

    /** Whether replacing these files loses nothing: they are ours, unedited, and their tables come out the same. */
    private boolean repeats(Set<Path> displaced, Manifest old, Manifest fresh) throws IOException {
        for (Path file : displaced) {
            Long was = old.checksums().get(file);
            Long is = fresh.checksums().get(file);
            if (was == null
                    || is == null
                    || was != Manifest.checksum(path.resolve(file))
                    || (file.toString().endsWith(".csv") && !was.equals(is))) {
                return false;
            }
        }
        return true;
    }

    private void moveAside(Set<Path> files) throws IOException {
        int number = 1;
        while (Files.exists(path.resolve("earlier/" + number))) {
            number++;
        }
        Path aside = path.resolve("earlier/" + number);
        for (Path file : files) {
            Files.createDirectories(aside.resolve(file).resolveSibling(""));
        }
        for (Path file : files) {
            Files.move(path.resolve(file), aside.resolve(file), StandardCopyOption.ATOMIC_MOVE);
        }
        earlier = aside;
    }

    private static void remove(Path staging) {
        synchronized (RENAMING) {
            FileUtils.deleteQuietly(staging.toFile());
        }
    }

    private static void unhook(Thread cleaner) {
        try {
            Runtime.getRuntime().removeShutdownHook(cleaner);
        } catch (IllegalStateException exiting) {
            // The hook is already running.
        }
    }
}
