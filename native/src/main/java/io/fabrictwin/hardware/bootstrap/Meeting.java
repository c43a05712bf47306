package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.HostException;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * The private folder in which ranks meet: a mailbox for each process, and the lead's pulse. A letter is a file, renamed
 * into place once it is whole. Readers list a mailbox and never probe for a name, which NFS would answer from its cache.
 */
final class Meeting {
    static final String LEAD = "lead";

    private static final String PULSE = "pulse";
    private static final int HEADER_WORDS = 3;

    private final Path folder;
    private final AtomicLong sent = new AtomicLong();

    /** The lead's sign of life. */
    record Pulse(ProcessIdentity lead, long count) {}

    Meeting(Path folder) {
        this.folder = folder;
    }

    Path folder() {
        return folder;
    }

    /** The lead's first step. It clears what a killed job of the same name left. */
    void create() throws IOException {
        remove();
        Files.createDirectories(folder.toAbsolutePath().resolveSibling(""));
        Files.createDirectory(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        addMailbox(LEAD);
    }

    void remove() {
        FileUtils.deleteQuietly(folder.toFile());
    }

    void addMailbox(String name) throws IOException {
        if (!Files.isDirectory(folder.resolve(name))) {
            Files.createDirectory(folder.resolve(name));
        }
    }

    void send(String mailbox, Letter letter) throws IOException {
        String name = String.format(Locale.ROOT, "%012d-%d", sent.incrementAndGet(), letter.member());
        write(
                folder.resolve(mailbox).resolve(name),
                new long[] {letter.kind().ordinal(), letter.member(), letter.order()},
                letter.words());
    }

    /** Empties a mailbox. Each sender's letters keep their order. */
    List<Letter> take(String mailbox) throws IOException {
        List<Letter> letters = new ArrayList<>();
        for (Path file : list(folder.resolve(mailbox))) {
            long[] words = read(file);
            letters.add(new Letter(
                    Letter.Kind.values()[(int) words[0]],
                    (int) words[1],
                    words[2],
                    Arrays.copyOfRange(words, HEADER_WORDS, words.length)));
            Files.delete(file);
        }
        return letters;
    }

    void beat() throws IOException {
        write(
                folder.resolve(PULSE),
                ProcessIdentity.SELF
                        .write(new Request())
                        .word(sent.incrementAndGet())
                        .toArray());
    }

    /** Empty before the lead has come, and after it has left. */
    Optional<Pulse> pulse() {
        // Opening each folder makes NFS forget that the next name was absent.
        try (DirectoryStream<Path> parent =
                        Files.newDirectoryStream(folder.toAbsolutePath().resolveSibling(""));
                DirectoryStream<Path> own = Files.newDirectoryStream(folder)) {
            Reply pulse = new Reply(read(folder.resolve(PULSE)));
            return Optional.of(new Pulse(ProcessIdentity.read(pulse), pulse.word()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    HostException failure(IOException cause) {
        return new HostException(
                "ranks cannot meet in " + folder + " (" + cause
                        + "); it needs free space, on a file system that they share",
                cause);
    }

    private static List<Path> list(Path mailbox) throws IOException {
        try (Stream<Path> files = Files.list(mailbox)) {
            return files.filter(file -> !file.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private static void write(Path file, long[]... parts) throws IOException {
        Path draft = file.resolveSibling("." + file.getFileName());
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft), 1 << 16))) {
            for (long[] part : parts) {
                for (long word : part) {
                    out.writeLong(word);
                }
            }
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static long[] read(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        long[] words = new long[bytes.remaining() / Long.BYTES];
        bytes.asLongBuffer().get(words);
        return words;
    }
}
